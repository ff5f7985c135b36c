// warplab bench class
