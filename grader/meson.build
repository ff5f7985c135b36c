# For stages in which nothing is hot, and for the tests. Most of their compiling goes on headers, so
# each is compiled as one unit, and its files' private names must differ.
unoptimised = ['optimization=0', 'unity=on', 'unity_size=100']

# One library a stage. Each folder defines a dependency named after it, with `_dep`.
subdir('finding')
subdir('system')
subdir('advice')
subdir('sandbox')
subdir('course')
subdir('build')
subdir('gpu')
subdir('simulator')
subdir('run')
subdir('score')
subdir('report')
subdir('explain')
subdir('classroom')
subdir('release')
subdir('cli')
