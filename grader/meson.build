# For stages in which nothing is hot: they build in half the time.
unoptimised = ['optimization=0']

# One library a stage. Each folder defines a dependency named after it, with `_dep`.
subdir('finding')
subdir('system')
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
