schedule_sources = []
