// The view of the memory: the collector's work over time, the tables, the sparse sets, and the types
// that split tables.
import { h } from "./dom.js";
import { act, isReadOnly, poll } from "./game.js";
import { Pager, barCell, button, bytes, chart, count, labelled, refusalOf, table } from "./parts.js";
import { call, list } from "./rpc.js";

const SAMPLES = 60;
const PAGE = 600; // tables

const pager = new Pager();
/** @type {Memory[]} */
let samples = [];
/** @type {Usage[]} */
let usage = [];
/** @type {Page<Table>} */
let tables = { items: [], next: null };
/** @type {Map<number, number>} By type: how many of `tables` would go if it were sparse. */
let savings = new Map();

/** @param {Table[]} all */
function savingsOf(all) {
    /** @param {Table[]} some @param {number} [leftOut] */
    const signatures = (some, leftOut) =>
        new Set(
            some.map(({ ids }) =>
                ids.flatMap(({ type, target }) => (type === leftOut ? [] : `${type} ${target?.id}`)).join(),
            ),
        );
    const today = signatures(all);
    const types = new Set(all.flatMap(({ ids }) => ids.map(({ type }) => type)));
    return new Map(
        [...types].map((type) => {
            const holders = all.filter(({ ids }) => ids.some((id) => id.type === type));
            const added = [...signatures(holders, type)].filter((signature) => !today.has(signature));
            return [type, signatures(holders).size - added.length];
        }),
    );
}

async function loadSample() {
    samples = [...samples.slice(1 - SAMPLES), await call("memory")];
}

/** @param {() => boolean} isCurrent */
async function loadLists(isCurrent) {
    const [types, page] = await Promise.all([list("usage", {}), list("tables", {}, { from: pager.from, most: PAGE })]);
    if (isCurrent()) [usage, tables, savings] = [types.items, page, savingsOf(page.items)];
}

poll(loadSample, 250, "memory");
const poller = poll(loadLists, 700, "memory");

// ---- Drawing ----

/** @param {Memory} now */
function overview(now) {
    const tiles = [
        ["entities", count(now.entities)],
        ["in use", bytes(now.bytes_used)],
        ["reserved", bytes(now.bytes_reserved)],
        ["tables", count(now.tables)],
        ["empty", count(now.empty_tables)],
        ["queries", count(now.queries)],
    ];
    /** @param {(sample: Memory) => number} part @param {(sample: Memory) => number} whole */
    const split = (part, whole) => [
        { values: samples.map(part), hue: 250 },
        { values: samples.map((sample) => whole(sample) - part(sample)), hue: 70 },
    ];
    return [
        h(
            "div.toolbar.tiles",
            {},
            tiles.map(([name, text]) => h("div.tile", {}, h("b", {}, text), name)),
            button("Collect now", !isReadOnly() && (() => act("collect", "collect"))),
            refusalOf("collect"),
        ),
        h(
            "div.halves",
            { key: "charts" },
            chart(
                "Bytes in use, with any history, and spare",
                split(
                    (s) => s.bytes_used,
                    (s) => s.bytes_reserved,
                ),
                SAMPLES,
                bytes,
            ),
            chart(
                "Tables, and empty ones that the collector may free",
                split(
                    (s) => s.tables - s.empty_tables,
                    (s) => s.tables,
                ),
                SAMPLES,
                count,
            ),
        ),
    ];
}

/** @param {Rows} rows @param {number} most */
function rowCells({ count: rows, bytes: size, watched }, most) {
    const title = "They are new or have run low, so the collector will see whether to shrink or free them";
    return [
        h("td.number", {}, count(rows)),
        barCell(bytes(size), size / most),
        h("td", {}, watched && h("span.chip.warm", { title }, "watched")),
    ];
}

function splitters() {
    const isPartial = tables.next !== null || pager.from > 0;
    const weight = (/** @type {Usage} */ type) =>
        Math.max(savings.get(type.type) ?? 0, isPartial ? type.pair_tables : 0);
    const types = usage
        .filter((type) => weight(type) > 0)
        .sort((a, b) => weight(b) - weight(a))
        .slice(0, 12);
    const rows = types.map((type) =>
        h(
            "tr",
            {},
            h("td", {}, type.name),
            h("td.number", {}, count(type.tables)),
            h("td.number", {}, count(type.pair_tables)),
            barCell(`${count(savings.get(type.type) ?? 0)}${isPartial ? "+" : ""}`, weight(type) / weight(types[0])),
        ),
    );
    return h(
        "section",
        { "aria-label": "Fragmentation" },
        h("h2", {}, "Types that fragment the tables"),
        rows.length
            ? table(["type", ">tables with it", ">with its pairs", ">saved if sparse"], rows)
            : h("p.dim", {}, "No two tables differ by just one type."),
    );
}

function sparseSets() {
    const sets = usage
        .flatMap(({ name, values, pairs }) => [
            { name, ...values },
            { name: `(${name}, *)`, ...pairs },
        ])
        .filter((set) => set.bytes > 0)
        .sort((a, b) => b.bytes - a.bytes);
    const rows = sets.slice(0, PAGE).map((set) => h("tr", {}, h("td", {}, set.name), rowCells(set, sets[0].bytes)));
    return h(
        "section",
        { "aria-label": "Sparse sets" },
        h("h2", {}, "Sparse sets"),
        table(["set", ">rows", ">bytes", ""], rows),
    );
}

function tableList() {
    const sorted = tables.items.toSorted((a, b) => b.bytes - a.bytes);
    const rows = sorted.map((item) =>
        h(
            "tr",
            { key: item.table },
            rowCells(item, sorted[0].bytes),
            h(
                "td.terms",
                {},
                item.ids.map((id, i) => [i > 0 && ", ", labelled(id)]),
                item.left_out > 0 && ", \u2026",
                !item.ids.length && h("span.dim", {}, "no ids"),
            ),
        ),
    );
    return h(
        "section",
        { "aria-label": "Tables" },
        h(
            "h2",
            {},
            "Tables",
            pager.buttons(tables.next, () => poller.poke()),
        ),
        table([">rows", ">bytes", "", "ids"], rows),
    );
}

export function memoryView() {
    const now = samples.at(-1);
    return now
        ? [overview(now), h("div.scroll.memory", {}, h("div.halves", {}, splitters(), sparseSets()), tableList())]
        : [];
}
