#include "window/session.h"

#include "game/game.h"

enum { FAST_SPEED = 3, REWIND_SPEED = 2 };

static void notify(Session *session, const char *text, uint32_t rgb, int cell) {
    session->notice = (Notice){text, rgb, cell, cell == NO_CELL ? 3 * SECOND : 3 * SECOND / 2};
}

kith_status session_advance(Session *session) {
    if (session->notice.ticks_left > 0) session->notice.ticks_left--;
    if (session->rewinding) {
        for (int i = 0; i < REWIND_SPEED; i++) history_rewind(&session->history);
        return KITH_OK;
    }
    if (session->paused) return KITH_OK;

    /* A lost game records nothing, so its last ten seconds wait for as long as the player likes. */
    kith_status status = KITH_OK;
    const int ticks = session->fast ? FAST_SPEED : 1;
    for (int i = 0; i < ticks && status == KITH_OK && !game_is_lost(session->world); i++) {
        history_record(&session->history, session->world);
        status = game_tick(session->world);
    }
    return status;
}

void session_answer(Session *session, Verdict verdict, int cell) {
    if (verdict != ALLOWED) notify(session, explain(verdict), RED, cell);
}

void session_restart(Session *session) {
    history_record(&session->history, session->world);
    game_start(session->world, ++session->seed, 0);
    session->paused = session->fast = false;
    notify(session, "new game", GREEN, NO_CELL);
}

void session_save(Session *session) {
    if (game_is_lost(session->world)) {
        notify(session, "not saved: the game is over", RED,
               NO_CELL); /* the last save is of more use */
    } else if (kith_save_file(session->world, session->save_path) != KITH_OK) {
        notify(session, "not saved: the file cannot be written", RED, NO_CELL);
    } else {
        notify(session, "saved", GREEN, NO_CELL);
    }
}

static const char *explain_load(kith_status status) {
    switch (status) {
    case KITH_OK: return "loaded";
    case KITH_ERR_IO: return "not loaded: there is no save to read";
    case KITH_ERR_FORMAT: return "not loaded: the save is damaged";
    case KITH_ERR_TYPE: return "not loaded: the save is of another game";
    default: return "not loaded: the save is too large";
    }
}

void session_load(Session *session) {
    history_record(&session->history, session->world);
    const kith_status status = game_load(session->world, session->save_path);
    notify(session, explain_load(status), status == KITH_OK ? GREEN : RED, NO_CELL);
}
