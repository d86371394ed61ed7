world_sources = files()
