// The view of the entities: their tree, or what a search has found, a page of each level at a time.
import { controlOf, h } from "./dom.js";
import { act, draw, game, go, isAiming, isReadOnly, orRefusal, place, poll } from "./game.js";
import { Pager, button, handleOf, refusalOf } from "./parts.js";
import { Refusal, call, list } from "./rpc.js";

const PAGE = 100;
const ROOTS = 0;

class Level {
    pager = new Pager();
    /** @type {Page<Summary> | null} */
    page = null;
    /** That of `page`. */
    from = 0;
    /** `page` has only what has been found so far. */
    isPartial = true;
}

const roots = new Level();
/** @type {Map<number, Level>} By parent: those that are open. They load apart, so they may disagree. */
const levels = new Map();
let search = "";
let found = new Level();

// ---- Loading ----

/** @param {Level} level @param {"children" | "search"} method @param {object} params @param {() => boolean} isCurrent */
async function loadLevel(level, method, params, isCurrent) {
    const { from } = level.pager;
    if (!level.isPartial && level.from === from && isAiming()) return;
    const more = (/** @type {Summary[]} */ items) => {
        if (level.isPartial && items.length > (level.page?.items.length ?? 0)) {
            level.page = { items: [...items], next: null };
            draw();
        }
        return isCurrent();
    };
    const page = await orRefusal(list(method, params, { from, most: PAGE, more }));
    if (!isCurrent()) return;
    // The parent has died, or the child that the page began with has gone.
    if (page instanceof Refusal) level.pager.reset();
    else Object.assign(level, { page, from, isPartial: false });
}

/** @param {() => boolean} isCurrent */
async function loadTree(isCurrent) {
    const inSight = new Map([[ROOTS, roots]]);
    for (const level of inSight.values()) {
        for (const { id } of level.page?.items ?? []) {
            const below = levels.get(id);
            if (below) inSight.set(id, below);
        }
    }
    await Promise.all(
        [...inSight].map(([id, level]) => loadLevel(level, "children", { parent: id || null }, isCurrent).then(draw)),
    );
}

/** @param {() => boolean} isCurrent */
async function loadSearch(isCurrent) {
    if (!/^(#?\d+v\d+|#global)$|\//.test(search))
        return loadLevel(found, "search", { text: search, by_type: true }, isCurrent);
    const entity = await orRefusal(call("entity", { entity: search }));
    const items = entity instanceof Refusal ? [] : [entity];
    const summaries = items.map(({ id, name, components }) => {
        const types = components.filter(({ target }) => !target).map(({ type }) => type);
        return { id, name, types, path: null, has_children: false };
    });
    if (isCurrent()) Object.assign(found, { page: { items: summaries, next: null }, isPartial: false });
}

const poller = poll((isCurrent) => (search ? loadSearch : loadTree)(isCurrent), 300, "entities");

// ---- Moving about ----

/** @param {number} id @param {boolean} isOpen */
function setOpen(id, isOpen) {
    if (!isOpen) levels.delete(id);
    else if (!levels.has(id)) levels.set(id, new Level());
    poller.poke();
    draw();
}

/** Selects the row so many below one, or the first. @param {Element | null} row @param {number} step */
function move(row, step) {
    const rows = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[role=treeitem]")]);
    const at = row ? rows.findIndex((other) => other === row) + step : 0;
    const next = rows[Math.max(0, Math.min(at, rows.length - 1))];
    next?.focus();
    if (next) go({ entity: Number(next.dataset.id) });
}

/** @param {KeyboardEvent} event @param {Summary} entity @param {number} parent */
function onRowKey(event, entity, parent) {
    const row = controlOf(event);
    const step = { ArrowUp: -1, ArrowDown: 1, PageUp: -20, PageDown: 20, Home: -Infinity, End: Infinity, Enter: 0 }[
        event.key
    ];
    if (step !== undefined) move(row, step);
    else if (event.key === "ArrowRight") setOpen(entity.id, entity.has_children);
    else if (event.key !== "ArrowLeft") return;
    else if (levels.has(entity.id)) setOpen(entity.id, false);
    else move(document.querySelector(`[role=treeitem][data-id="${parent}"]`) ?? row, 0);
    event.preventDefault();
}

// ---- Drawing ----

const HIDING_TYPES = [0xff01, 0xff02]; // Disabled and Prefab

/** @param {Summary} entity @param {number} parent @param {number} depth @param {boolean} takesTab */
function rowOf(entity, parent, depth, takesTab) {
    const canOpen = entity.has_children && !search;
    const isOpen = canOpen && levels.has(entity.id);
    const props = {
        key: entity.id,
        role: "treeitem",
        tabindex: takesTab ? 0 : -1,
        class: entity.types.some((type) => HIDING_TYPES.includes(type)) && "hidden",
        "--depth": depth,
        "data-id": entity.id,
        "aria-level": depth + 1,
        "aria-selected": String(entity.id === place().entity),
        "aria-expanded": canOpen && String(isOpen),
        onclick: () => go({ entity: entity.id }),
        ondblclick: () => canOpen && setOpen(entity.id, !isOpen),
        onkeydown: (/** @type {KeyboardEvent} */ event) => onRowKey(event, entity, parent),
    };
    return h(
        "div.row",
        props,
        h("span.twisty", {
            onclick: () => canOpen && setOpen(entity.id, !isOpen),
            ondblclick: (/** @type {Event} */ event) => event.stopPropagation(),
        }),
        entity.name !== null && h("span.name", {}, (search && entity.path) || entity.name),
        h("span.handle", {}, handleOf(entity.id)),
        h("span.types", {}, entity.types.map((type) => game.types.get(type)?.name).join("  ")),
    );
}

/**
 * @param {Level | undefined} level
 * @param {number[]} above The parent, its parent and so on, and ROOTS.
 * @returns {import("./dom.js").Described[]}
 */
function rowsOf(level, above) {
    if (!level) return [];
    const [parent, depth] = [above[0], above.length - 1];
    /** @param {import("./dom.js").Content} content */
    const note = (content) => h("div.row.note", { key: `after ${parent}`, "--depth": depth }, content);
    const items = (level.page?.items ?? []).filter(({ id }) => !above.includes(id));
    const rows = items.flatMap((entity, i) => [
        rowOf(entity, parent, depth, entity.id === place().entity || (i === 0 && depth === 0)),
        ...(entity.has_children && !search ? rowsOf(levels.get(entity.id), [entity.id, ...above]) : []),
    ]);
    if (level.isPartial || !level.page) return [...rows, note("Looking\u2026")];
    const pager = level.pager.buttons(level.page.next, () => poller.poke());
    if (pager) return [...rows, note(pager)];
    return rows.length || !search ? rows : [note("No name, type or handle is like that.")];
}

async function create() {
    const entity = await act("create", "create");
    if (entity) go({ entity: entity.id });
}

export function entitiesView() {
    const box = h("input.search", {
        type: "search",
        placeholder: "Search by name, type, path or handle",
        "aria-label": "Search",
        value: search,
        oninput: (/** @type {Event} */ event) => {
            search = controlOf(event).value.trim();
            found = new Level();
            poller.poke();
            draw();
        },
        onkeydown: (/** @type {KeyboardEvent} */ event) => {
            if (event.key !== "ArrowDown" && event.key !== "Enter") return;
            event.preventDefault();
            move(null, 0);
        },
    });
    return [
        h("div.toolbar", {}, box, button("New entity", !isReadOnly() && create), refusalOf("create")),
        h("div.scroll.tree", { role: "tree", "aria-label": "Entities" }, rowsOf(search ? found : roots, [ROOTS])),
    ];
}
