classroom_dep = declare_dependency()
