/* The rows of calls.c, in its shorthands: a function, a word that tells its rows apart, its traits,
 * and the call. */
#ifndef KITH_TESTS_ROBUST_TABLE_H
#define KITH_TESTS_ROBUST_TABLE_H

// clang-format off
#define EVERY_CALL(X) \
    X(kith_spawn_many, crowd, CHANGES | SPAWNS, STATUS(kith_spawn_many(W, GIFTS, N(ENTITY_COUNT, 70), NULL))) \
    X(kith_destroy_many, trees, CHANGES, STATUS(kith_destroy_many(W, P(((kith_entity[]){cast.shed, HERO(LIVING)})), 2))) \
    X(kith_get_many, one, 0, STATUS(kith_get_many(W, P(&cast.hero), 1, N(EXACT_ID, cast.load), P(out.values)))) \
    X(kith_add_all, plain, CHANGES, STATUS(kith_add_all(W, READERS, N(NEW_ID, Wide_id), NUMBER(1)))) \
    X(kith_set_all, pair, CHANGES, STATUS(kith_set_all(W, READERS, N(NEW_ID, TIE(extra)), NUMBER(1)))) \
    X(kith_set_all, sorted, CHANGES, STATUS(kith_set_all(W, RANKING, N(NEW_ID, Wide_id), NUMBER(1)))) \
    X(kith_remove_all, wildcard, CHANGES, STATUS(kith_remove_all(W, READERS, N(PATTERN, PAIR(Likes, KITH_ANY))))) \
    X(kith_destroy_all, trees, CHANGES, STATUS(kith_destroy_all(W, READERS))) \
    \
    X(kith_create, bare, CHANGES | SPAWNS, VALUE(kith_create(W))) \
    X(kith_spawn, rich, CHANGES | SPAWNS, VALUE(kith_spawn(W, GIFTS))) \
    X(kith_spawn_move, owned, CHANGES | SPAWNS, VALUE(spawn_with_a_move(W, N(NEW_ID, cast.load)))) \
    X(kith_destroy, target, CHANGES, STATUS(kith_destroy(W, HERO(LIVING)))) \
    X(kith_destroy, object, CHANGES, STATUS(kith_destroy(W, cast.object))) \
    X(kith_alive, hero, 0, VALUE(kith_alive(W, HERO(PROBED)))) \
    X(kith_entity_in_slot, first, 0, VALUE(kith_entity_in_slot(W, 1))) \
    X(kith_add, plain, CHANGES, STATUS(kith_add(W, EXTRA, N(NEW_ID, Wide_id), NUMBER(1)))) \
    X(kith_add, pair, CHANGES, STATUS(kith_add(W, cast.extra, TIE(hero), NUMBER(1)))) \
    X(kith_set, present, CHANGES, STATUS(kith_set(W, HERO(LIVING), N(NEW_ID, cast.load), NUMBER(1)))) \
    X(kith_set, target, CHANGES, STATUS(kith_set(W, cast.hero, TIE(shed), NUMBER(1)))) \
    X(kith_set_move, absent, CHANGES, STATUS(move_a_value(kith_set_move, W, EXTRA, N(NEW_ID, cast.load)))) \
    X(kith_add_move, absent, CHANGES, STATUS(move_a_value(kith_add_move, W, EXTRA, N(NEW_ID, cast.load)))) \
    X(kith_remove, plain, CHANGES, STATUS(kith_remove(W, HERO(LIVING), N(PATTERN, cast.load)))) \
    X(kith_remove, everything, CHANGES, STATUS(kith_remove(W, cast.hero, ANY_ID))) \
    X(kith_has, hero, 0, VALUE(kith_has(W, HERO(ASKED), N(PATTERN, cast.load)))) \
    X(kith_owns, hero, 0, VALUE(kith_owns(W, HERO(ASKED), N(PATTERN, cast.load)))) \
    X(kith_get, hero, 0, VALUE(kith_get(W, HERO(ASKED), N(EXACT_ID, cast.load)))) \
    X(kith_lookup_of, load, 0, VALUE(kith_lookup_of(W, N(EXACT_ID, cast.load)).id)) \
    X(kith_lookup_has, hero, 0, VALUE(kith_lookup_has((kith_lookup[]){kith_lookup_of(W, cast.load)}, HERO(PROBED)))) \
    X(kith_lookup_get, hero, 0, VALUE(kith_lookup_get((kith_lookup[]){kith_lookup_of(W, cast.load)}, HERO(PROBED)))) \
    X(kith_get_mut, hero, SERIAL, VALUE(kith_get_mut(W, HERO(ASKED), N(EXACT_ID, cast.load)))) \
    X(kith_ensure, absent, CHANGES | SERIAL, VALUE(kith_ensure(W, EXTRA, N(NEW_ID, Wide_id)))) \
    X(kith_entities, all, 0, VALUE(kith_entities(W, HANDLES))) \
    X(kith_ids, hero, 0, VALUE(kith_ids(W, HERO(ASKED), HANDLES))) \
    X(kith_describe, hero, 0, VALUE(kith_describe(W, HERO(ASKED), P(out.text), ROOM))) \
    \
    X(kith_status_name, unknown, 0, VALUE(kith_status_name(KITH_STATUS_MAX_ENUM))) \
    X(kith_last_error, any, ANYWHERE, VOID(kith_last_error(W))) \
    X(kith_last_message, any, 0, VOID(kith_last_message(W))) \
    X(kith_take_error, any, 0, VOID(kith_take_error(W))) \
    X(kith_report, passed_on, REPORTS, STATUS(kith_report(W, (kith_status)N(AN_ERROR, KITH_ERR_IO), P("kith_report"), P("%s\n")))) \
    X(kith_id_type, widest, 0, VALUE(kith_id_type(UINT64_MAX))) \
    X(kith_id_target, widest, 0, VALUE(kith_id_target(UINT64_MAX))) \
    X(kith_pair, swapped, 0, VALUE(kith_pair(cast.hero, cast.tie) == KITH_BAD_PAIR)) \
    X(kith_entity_slot, widest, 0, VALUE(kith_entity_slot(UINT64_MAX))) \
    \
    X(kith_query_iter, readers, 0, STATUS(kith_query_iter(W, READERS).status)) \
    X(kith_iter_set_target, hero, 0, STATUS(kith_iter_set_target(OWN(prepared(view, cast.readers)), N(TERM, 1), cast.hero))) \
    X(kith_iter_set_var, hero, 0, STATUS(kith_iter_set_var(OWN(prepared(view, cast.admirers)), N(VARIABLE, 0), cast.hero))) \
    X(kith_next, first, ALLOCATES, VALUE(kith_next(OWN(prepared(view, cast.readers))))) \
    X(kith_next, sorted, ALLOCATES, VALUE(kith_next(OWN(prepared(view, cast.ranking))))) \
    X(kith_iter_stop, early, 0, VOID(kith_iter_stop(BATCH(readers)))) \
    X(kith_query_run, readers, ALLOCATES, STATUS(kith_query_run(W, READERS, FN(do_nothing), NULL))) \
    X(kith_query_run, gathered, ALLOCATES, STATUS(kith_query_run(W, cast.gathered_readers, FN(do_nothing), NULL))) \
    X(kith_query_run, sorted, ALLOCATES, STATUS(kith_query_run(W, RANKING, FN(do_nothing), NULL))) \
    X(kith_column, spot, 0, VALUE(kith_column(BATCH(readers), N(TERM, 0), N(TERM_TYPE, cast.spot)))) \
    X(kith_column_mut, spot, WRITES, VALUE(kith_column_mut(BATCH(writers), N(TERM, 0), N(TERM_TYPE, cast.spot)))) \
    X(kith_single, load, 0, VALUE(kith_single(BATCH(readers), N(TERM, 2), N(TERM_TYPE, cast.load)))) \
    X(kith_single_mut, load, WRITES, VALUE(kith_single_mut(BATCH(writers), N(TERM, 1), N(TERM_TYPE, cast.load)))) \
    X(kith_gathered, spot, 0, VALUE(kith_gathered(BATCH(gathered_readers), N(TERM, 0), N(TERM_TYPE, cast.spot)))) \
    X(kith_gathered_mut, load, WRITES, VALUE(kith_gathered_mut(BATCH(gathered_writers), N(TERM, 1), N(TERM_TYPE, cast.load)))) \
    X(kith_matched, pair, 0, VALUE(kith_matched(BATCH(readers), N(TERM, 1)))) \
    X(kith_matched_target, pair, 0, VALUE(kith_matched_target(BATCH(readers), 1))) \
    X(kith_owner, load, 0, VALUE(kith_owner(BATCH(readers), N(TERM, 2)))) \
    X(kith_matched_at, columns, 0, VALUE(kith_matched_at(BATCH(readers), N(TERM, 1), N(ROW, 0)))) \
    X(kith_matched_at, gathered, 0, VALUE(kith_matched_at(BATCH(gathered_readers), N(TERM, 1), N(ROW, 1)))) \
    X(kith_owner_at, columns, 0, VALUE(kith_owner_at(BATCH(readers), N(TERM, 2), N(ROW, 0)))) \
    X(kith_owner_at, gathered, 0, VALUE(kith_owner_at(BATCH(gathered_readers), N(TERM, 2), N(ROW, 1)))) \
    X(kith_is_single, load, 0, VALUE(kith_is_single(BATCH(readers), N(TERM, 2)))) \
    X(kith_var, liked, 0, VALUE(kith_var(BATCH(admirers), N(VARIABLE, 0), N(ROW, 0)))) \
    X(kith_query_run, join, ALLOCATES, STATUS(kith_query_run(W, cast.admirers, FN(do_nothing), NULL))) \
    X(kith_query_run_parallel, sorted, MAKES, STATUS(kith_query_run_parallel(W, RANKING, FN(do_nothing), NULL))) \
    X(kith_query_run_parallel, readers, MAKES, STATUS(kith_query_run_parallel(W, READERS, FN(do_nothing), NULL))) \
    X(kith_query_new, ordered, MAKES, VALUE(kith_query_new(W, P((&(kith_query_desc){{{N(PATTERN, cast.spot), .access = KITH_FILTER}, {cast.load, .changed = true}}, cast.tie, .name = "new"}))))) \
    X(kith_query_new, sorted, MAKES, VALUE(kith_query_new(W, &(kith_query_desc){{{N(PATTERN, cast.load), .access = KITH_FILTER}, {.id = cast.spot}}, .gather = true, .sort = {1, .member = named("y")}}))) \
    X(kith_query_new, text, MAKES, VALUE(kith_query_new(W, &(kith_query_desc){.text = "[changed] Position, !(ChildOf, _)"}))) \
    X(kith_query_var, unknown, ANYWHERE, VOID(kith_query_var(OWN(cast.readers), "task"))) \
    X(kith_query_text, readers, ANYWHERE, VALUE(kith_query_text(OWN(cast.readers), out.text, ROOM))) \
    X(kith_query_free, spare, SERIAL, VOID(kith_query_free(OWN(cast.spare_query)))) \
    X(kith_query_count, readers, ALLOCATES, VALUE(kith_query_count(W, READERS))) \
    X(kith_query_matches, hero, 0, VALUE(kith_query_matches(W, READERS, HERO(ASKED)))) \
    X(kith_query_explain, extra, 0, VALUE(kith_query_explain(W, READERS, N(EXPLAINED, cast.extra), P(out.text), ROOM))) \
    \
    X(kith_set_name, first, CHANGES, STATUS(kith_set_name(W, KITH_GLOBAL, "globe"))) \
    X(kith_set_name, another, CHANGES, STATUS(kith_set_name(W, EXTRA, pointer_as(A_NAME, "star")))) \
    X(kith_name, hero, 0, VALUE(kith_name(W, HERO(ASKED)))) \
    X(kith_find, root, 0, VALUE(kith_find(W, P(named("home"))))) \
    X(kith_named_entities, all, 0, VALUE(kith_named_entities(W, HANDLES))) \
    X(kith_find_in, child, 0, VALUE(kith_find_in(W, HERO(ASKED), P(named("pack"))))) \
    \
    X(kith_object_new, look, CHANGES | SPAWNS, VALUE(kith_object_new(W, N(SHARED, cast.look), NUMBER(1)))) \
    X(kith_object_new_move, look, CHANGES | SPAWNS, VALUE(object_by_a_move(W, N(SHARED, cast.look)))) \
    X(kith_object_release, held, CHANGES, STATUS(kith_object_release(W, N(LIVING, cast.object)))) \
    X(kith_share, look, CHANGES, STATUS(kith_share(W, EXTRA, N(LIVING, cast.object)))) \
    X(kith_link, look, CHANGES, STATUS(kith_link(W, EXTRA, N(LIVING, cast.object)))) \
    X(kith_shared_object, look, 0, VALUE(kith_shared_object(W, HERO(ASKED), N(SHARED, cast.look)))) \
    X(kith_observer_new, named, MAKES, VALUE(kith_observer_new(W, P((&(kith_observer_desc){"new", N(PATTERN, Unique_id), KITH_ON_SET, .fn = FN(log_event)}))))) \
    X(kith_observer_new, terms, MAKES, VALUE(kith_observer_new(W, &(kith_observer_desc){.events = KITH_ON_EXIT, .fn = log_event, .terms = P(((kith_term[]){{.id = N(PATTERN, Unique_id)}})), .term_count = 1}))) \
    X(kith_emit, wide, CHANGES, STATUS(kith_emit(W, EXTRA, N(EXACT_ID, Wide_id), NUMBER(1)))) \
    X(kith_emit_move, owned, CHANGES, STATUS(move_a_value(kith_emit_move, W, EXTRA, N(EXACT_ID, cast.load)))) \
    X(kith_event_value, none, 0, VOID(kith_event_value(W))) \
    X(kith_observer_free, spare, SERIAL, VOID(kith_observer_free(OWN(cast.observer)))) \
    X(kith_mute_begin, ended, IDLE | SERIAL, STATUS(mute_and_end(W, &(kith_addition){cast.extra, Wide_id}))) \
    X(kith_mute_end, begun, IDLE | SERIAL | RELAYS, STATUS(mute_and_end(W, P((&(kith_addition){cast.extra, Wide_id}))))) \
    \
    X(kith_is_queueing, any, 0, VOID(kith_is_queueing(W))) \
    X(kith_defer_begin, ended, 0, STATUS(defer_and_end(W))) \
    X(kith_defer_end, begun, 0, STATUS(defer_and_end(W))) \
    X(kith_defer_call, wide, CHANGES, STATUS(kith_defer_call(W, FN(ignore_data), P(NUMBER(1)), sizeof(Wide)))) \
    X(kith_unwind, any, UNWINDS | SERIAL, STATUS(kith_unwind(W))) \
    \
    X(kith_target, tie, 0, VALUE(kith_target(W, HERO(ASKED), N(RELATION, cast.tie)))) \
    X(kith_targets, likes, 0, VALUE(kith_targets(W, HERO(ASKED), N(RELATION, Likes_id), HANDLES))) \
    X(kith_sources, likes, 0, VALUE(kith_sources(W, HERO(ASKED), N(RELATION, Likes_id), HANDLES))) \
    X(kith_set_parent, another, CHANGES, STATUS(kith_set_parent(W, HERO(LIVING), N(PARENT, cast.extra)))) \
    X(kith_parent, hero, 0, VALUE(kith_parent(W, HERO(ASKED)))) \
    X(kith_descendants, likes, ALLOCATES, VALUE(kith_descendants(W, HERO(ASKED), N(RELATION, Likes_id), HANDLES))) \
    X(kith_children, hero, 0, VALUE(kith_children(W, HERO(ASKED), HANDLES))) \
    X(kith_enable, tree, CHANGES, STATUS(kith_enable(W, HERO(LIVING), false))) \
    X(kith_make_prefab, tree, CHANGES, STATUS(kith_make_prefab(W, HERO(LIVING)))) \
    X(kith_clone, tree, CHANGES | SPAWNS, VALUE(kith_clone(W, HERO(LIVING)))) \
    X(kith_copy, level, ALONE | SPAWNS, STATUS(kith_copy(W, P(cast.level), NULL, 0, &(kith_copy_desc){.parent = N(PARENT, cast.extra)}, NULL))) \
    X(kith_instantiate, tree, CHANGES | SPAWNS, VALUE(kith_instantiate(W, HERO(LIVING), N(PARENT, cast.extra)))) \
    \
    X(kith_save, all, ALONE, STATUS(kith_save(W, P(stream_of(NO_BYTES))))) \
    X(kith_load, earlier, ALONE, STATUS(kith_load(W, P(stream_of(cast.save))))) \
    X(kith_save_file, all, ALONE, STATUS(kith_save_file(W, FILE_OF(NO_BYTES)))) \
    X(kith_load_file, earlier, ALONE, STATUS(kith_load_file(W, FILE_OF(cast.save)))) \
    X(kith_load_with, earlier, ALONE, STATUS(kith_load_with(W, P(stream_of(cast.save)), &(kith_load_desc){.refuse_loss = true}))) \
    X(kith_load_file_with, earlier, ALONE, STATUS(kith_load_file_with(W, FILE_OF(cast.save), NULL))) \
    X(kith_save_memory, all, ALONE, STATUS(save_and_free(W, P(&(kith_buffer){0})))) \
    X(kith_buffer_free, empty, 0, VOID(kith_buffer_free(OWN(&(kith_buffer){0})))) \
    X(kith_load_memory, earlier, ALONE, STATUS(kith_load_memory(W, P(cast.save.data), cast.save.size, NULL))) \
    X(kith_encode, spot, 0, STATUS(kith_encode(W, N(TYPE_OF, Health_id), P(&(Health){0}), P(stream_of(NO_BYTES))))) \
    X(kith_decode, spot, 0, STATUS(kith_decode(W, N(TYPE_OF, Health_id), P(&(Health){0}), P(stream_of(cast.save))))) \
    X(kith_note_loss, outside, 0, VOID(kith_note_loss(OWN(stream_of(NO_BYTES)), OWN("gold")))) \
    X(kith_note_misfit, outside, 0, VOID(kith_note_misfit(OWN(stream_of(NO_BYTES)), OWN("gold"), OWN("7")))) \
    X(kith_is_hashing, outside, 0, VOID(kith_is_hashing(OWN(stream_of(NO_BYTES))))) \
    X(kith_convert_number, wider, 0, VALUE(kith_convert_number(KITH_U8, KITH_F32, OWN(&(uint64_t){1})))) \
    X(kith_replace_file, short, 0, STATUS(kith_replace_file(W, FILE_OF(NO_BYTES), P("text"), 4))) \
    X(kith_scene_read, tree, ALONE | UNDOES | RELAYS, STATUS(kith_scene_read(W, N(PARENT, cast.extra), P(scene_text().data), scene_text().size))) \
    X(kith_scene_read_file, tree, ALONE | UNDOES | RELAYS, STATUS(kith_scene_read_file(W, N(PARENT, cast.extra), FILE_OF(scene_text())))) \
    X(kith_scene_write, tree, 0, STATUS(kith_scene_write(W, N(PARENT, cast.shed), P(stream_of(NO_BYTES))))) \
    X(kith_scene_write_file, tree, RELAYS, STATUS(kith_scene_write_file(W, N(PARENT, cast.shed), FILE_OF(NO_BYTES)))) \
    \
    X(kith_try, nothing, SERIAL, STATUS(kith_try(W, FN(ignore_data), NULL))) \
    X(kith_slot_count, all, 0, VALUE(kith_slot_count(W))) \
    X(kith_next_child, first, 0, VALUE(kith_next_child(W, HERO(ASKED), KITH_NULL))) \
    X(kith_query_terms, readers, ANYWHERE, VALUE(kith_query_terms(OWN(cast.readers), out.terms, ROOM))) \
    X(kith_query_var_name, unknown, ANYWHERE, VOID(kith_query_var_name(OWN(cast.readers), SIZE_MAX))) \
    X(kith_iter_peek, readers, 0, STATUS(kith_iter_peek(OWN(prepared(view, cast.readers)), 1))) \
    X(kith_next_table, first, SERIAL, VALUE(kith_next_table(W, 0, P(&out.rows)))) \
    X(kith_table_ids, none, 0, VOID(kith_table_ids(W, UINT32_MAX, HANDLES))) \
    X(kith_type_usage, child_of, SERIAL, VALUE(kith_type_usage(W, N(TYPE_OF, KITH_CHILD_OF)).pairs.count)) \
    \
    X(kith_snapshot_new, empty, MAKES, VALUE(kith_snapshot_new(W))) \
    X(kith_snapshot_free, taken, SERIAL, VOID(kith_snapshot_free(OWN(cast.snapshot)))) \
    X(kith_snapshot_take, first, ALONE, STATUS(kith_snapshot_take(OWN(cast.blank)))) \
    X(kith_snapshot_restore, earlier, ALONE, STATUS(kith_snapshot_restore(OWN(cast.snapshot)))) \
    X(kith_world_hash, all, SERIAL, VALUE(kith_world_hash(W))) \
    X(kith_snapshot_hash, earlier, SERIAL, VALUE(kith_snapshot_hash(OWN(cast.snapshot)))) \
    X(kith_world_diff, itself, MAKES, STATUS(kith_world_diff(W, P(view), DIFFERENCES))) \
    X(kith_snapshot_diff, earlier, MAKES, STATUS(kith_snapshot_diff(W, P(cast.snapshot), DIFFERENCES))) \
    \
    X(kith_snapshots_diff, itself, MAKES, STATUS(kith_snapshots_diff(OWN(cast.snapshot), P(cast.snapshot), DIFFERENCES))) \
    X(kith_system_query, quit, ANYWHERE, VOID(kith_system_query(OWN(cast.system)))) \
    X(kith_system_new, named, MAKES, VALUE(kith_system_new(W, P((&(kith_system_desc){"new", {.terms = {{.id = cast.spot}}}, FN(do_nothing), .parallel = true}))))) \
    X(kith_system_new, again, MAKES, VALUE(kith_system_new(W, &(kith_system_desc){named("quit"), {.terms = {{.id = cast.spot}}}, .fn = do_nothing}))) \
    X(kith_system_new, scheduled, MAKES, VALUE(kith_system_new(W, &(kith_system_desc){.fn = do_nothing, .before = named("quit"), .after = "later", .interval = 1, .concurrent = true}))) \
    X(kith_system_group, quit, SERIAL, VALUE(kith_system_group(OWN(cast.system), P(out.systems), ROOM))) \
    X(kith_system_conflict, itself, SERIAL, VOID(kith_system_conflict(OWN(cast.system), P(cast.system)))) \
    X(kith_system_free, quit, SERIAL, VOID(kith_system_free(OWN(cast.system)))) \
    X(kith_system_enable, quit, SERIAL, VOID(kith_system_enable(OWN(cast.system), false))) \
    X(kith_system_info, quit, 0, VALUE(kith_system_info(OWN(cast.system)).name)) \
    X(kith_find_system, quit, 0, VALUE(kith_find_system(W, P(named("quit"))))) \
    X(kith_systems, all, 0, VALUE(kith_systems(W, P(out.systems), ROOM))) \
    X(kith_step, still, IDLE | STEPS | SERIAL, STATUS(kith_step(W, seconds_as(SECONDS, 0)))) \
    X(kith_fixed_fraction, any, 0, VOID(kith_fixed_fraction(W))) \
    X(kith_run_phases, update, IDLE | STEPS | SERIAL, STATUS(kith_run_phases(W, 0, 0, seconds_as(SECONDS, 1)))) \
    X(kith_play, once, IDLE | STEPS | SERIAL | TICKS, STATUS(kith_play(W, seconds_as(SECONDS, 0)))) \
    X(kith_quit, idle, ANYWHERE, VOID(kith_quit(W))) \
    \
    X(kith_module_begin, ended, SERIAL, STATUS(load_nothing(W, P(named("game"))))) \
    X(kith_module_release, game, IDLE | SERIAL, STATUS(kith_module_release(W, P("game")))) \
    X(kith_module_end, begun, SERIAL, STATUS(end_a_load(W))) \
    \
    X(kith_register, members, MAKES, VALUE(kith_register(W, P((&(kith_type_desc){"New", sizeof(Health), .shared = true, .class_name = "game::New", KITH_MEMBERS(KITH_MEMBER(Health, points))}))))) \
    X(kith_register, again, MAKES, VALUE(kith_register(W, &(kith_type_desc){named("Spark"), .transient = true, .class_name = "game::Spark"}))) \
    X(kith_register, pinned, MAKES, VALUE(kith_register(W, &(kith_type_desc){"Frost", .id = KITH_TYPE_ID(5000)}))) \
    X(kith_bind_type, first, MAKES, VALUE(kith_bind_type(W, 1, P((&(kith_type_desc){"New", .class_name = "game::New"}))))) \
    X(kith_find_key, unbound, 0, VOID(kith_find_key(W, 1))) \
    X(kith_key_lookup, unbound, ANYWHERE, VOID(kith_key_lookup(W, 1))) \
    X(kith_binding_slot, any, 0, VALUE(kith_binding_slot(W))) \
    X(kith_check_class, spot, 0, STATUS(kith_check_class(W, cast.spot, "game::Spot", sizeof(Position)))) \
    X(kith_find_type, spot, 0, VALUE(kith_find_type(W, P(named("Spot"))))) \
    X(kith_register, constants, MAKES, VALUE(kith_register(W, &(kith_type_desc){"Job", 4, KITH_CONSTANTS({"IDLE", 0})}))) \
    X(kith_alias, type, MAKES, STATUS(kith_alias(W, N(TYPE_OF, Health_id), NULL, P("Life")))) \
    X(kith_find_alias, none, 0, VOID(kith_find_alias(W, Health_id, P("Life")))) \
    X(kith_type_name, spot, 0, VALUE(kith_type_name(W, N(TYPE_OF, cast.spot)))) \
    X(kith_type_info, spot, 0, VALUE(kith_type_info(W, N(TYPE_OF, cast.spot)))) \
    X(kith_types, all, 0, VALUE(kith_types(W, HANDLES))) \
    \
    X(kith_world_new, another, ALLOCATES, VALUE(make_a_world())) \
    X(kith_world_free, null, 0, VOID(kith_world_free(NULL))) \
    X(kith_world_clear, all, IDLE | SERIAL, STATUS(kith_world_clear(W))) \
    X(kith_world_reset, all, IDLE | SERIAL, STATUS(kith_world_reset(W))) \
    X(kith_world_name, any, ANYWHERE, VALUE(kith_world_name(W))) \
    X(kith_world_allocator, any, ANYWHERE, VALUE(kith_world_allocator(W).alloc != NULL)) \
    X(kith_world_ctx, any, ANYWHERE, VOID(kith_world_ctx(W))) \
    X(kith_world_stats, all, SERIAL, VALUE(kith_world_stats(W).entities)) \
    X(kith_world_validate, all, SERIAL, STATUS(kith_world_validate(W))) \
    X(kith_gc_step, greedy, 0, VOID(kith_gc_step(W, UINT32_MAX))) \
    X(kith_gc, all, IDLE | SERIAL, STATUS(kith_gc(W)))
// clang-format on

#endif
