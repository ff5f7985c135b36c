cost_sources = files('usage.cpp')
cost_dependencies = []
