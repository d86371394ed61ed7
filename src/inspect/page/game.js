// What all the views share: the game's status and types, where the page is, and the way to act.
import { Poller, Refusal, Silence, call, list } from "./rpc.js";

export const game = {
    /** @type {Status | null} */
    status: null,
    /** @type {Map<number, Type>} */
    types: new Map(),
    /** @type {Silence | null} */
    silence: null,
    /** Counts the page's changes to the game, and the revisions of its types. */
    changes: 0,
    /** @type {Map<string, string>} By control: why the game refused it. */
    refusals: new Map(),
};

// ---- Drawing and loading ----

/** Asks main.js to draw the page. */
export function draw() {
    dispatchEvent(new Event("kith-draw"));
}

/** @type {Poller[]} */
const pollers = [];

/** @param {Poller["load"]} load @param {number} period @param {string} [view] The only one that needs it. */
export function poll(load, period, view) {
    const poller = new Poller(load, period, draw, () => !document.hidden && (!view || view === place().view));
    pollers.push(poller);
    return poller;
}

export function reload() {
    for (const poller of pollers) poller.poke();
    draw();
}

let aimedAt = -Infinity;
addEventListener("pointermove", (event) => {
    if (event.target instanceof Element && event.target.closest("main .scroll")) aimedAt = performance.now();
});

/** Whether the pointer is on its way to a row. A list stands still meanwhile, so that it can be hit. */
export const isAiming = () => performance.now() - aimedAt < 700;

/** That of `game.types`. */
let revision = "";

poll(async (isCurrent) => {
    try {
        const status = await call("status");
        if (status.revision !== revision) {
            game.types = new Map((await list("types", {})).items.map((type) => [type.type, type]));
            revision = status.revision;
            game.changes++;
        }
        if (isCurrent()) game.status = status;
        game.silence = null;
    } catch (error) {
        if (!(error instanceof Silence)) throw error;
        game.silence = error;
    }
}, 150);

// ---- Where the page is. That lives in the URL, so that links, Back and reloading work. ----

/** @typedef {{view?: string, entity?: number | null, query?: string}} Place */

export function place() {
    const params = new URLSearchParams(location.hash.slice(1));
    return {
        view: params.get("view") ?? "entities",
        entity: Number(params.get("entity")) || null,
        query: params.get("query") ?? "",
    };
}

/** The link to here, but for some changes. @param {Place} changes */
export function linkTo(changes) {
    const entries = Object.entries({ ...place(), ...changes }).filter(([, value]) => value);
    return `#${new URLSearchParams(entries.map(([key, value]) => [key, String(value)]))}`;
}

/** Goes there, without a step for Back. @param {Place} changes */
export function go(changes) {
    history.replaceState(null, "", linkTo(changes));
    reload();
}

// ---- Acting ----

/** @type {Promise<unknown>} */
let latestAct = Promise.resolve();

/**
 * Changes the game, after all earlier acts, since calls side by side could overtake each other.
 * A refusal is kept under `control`, to be shown beside that.
 * @template {keyof Results} Method
 * @param {string} control
 * @param {Method} method
 * @param {object} [params]
 * @returns {Promise<Results[Method] | null>}
 */
export async function act(control, method, params) {
    game.refusals.delete(control);
    try {
        const result = latestAct.then(() => call(method, params));
        latestAct = result.catch(() => null);
        return await result;
    } catch (error) {
        game.refusals.set(control, /** @type {Error} */ (error).message);
        return null;
    } finally {
        game.changes++;
        reload();
    }
}

/** The result of a call, or else its refusal. @template T @param {Promise<T>} result */
export async function orRefusal(result) {
    try {
        return await result;
    } catch (error) {
        if (error instanceof Refusal) return error;
        throw error;
    }
}

export function isReadOnly() {
    return game.status?.read_only ?? true;
}
