storage_sources = files()
