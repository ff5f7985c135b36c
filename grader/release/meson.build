release_dep = declare_dependency()
