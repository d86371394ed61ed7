storage_test_sources = files('check_test.c', 'many_tables_test.c', 'table_index_test.c')
