storage_test_sources = files('check_test.c', 'table_index_test.c')
