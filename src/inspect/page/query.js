// The view of a query: its text, with completion and any mistake marked, and a live table.
import { controlOf, h } from "./dom.js";
import { draw, game, go, isAiming, linkTo, orRefusal, place, poll } from "./game.js";
import { Pager, count, entityLink, inline, quoted, table, wholeOf } from "./parts.js";
import { Refusal, call, list } from "./rpc.js";

const PAGE = 100;
const MOST_OFFERS = 8;

const pager = new Pager();
/** @type {{text: string, from: number, result: Matches | Refusal} | null} */
let answer = null;
/** @type {string[]} The queries of the game's own systems. */
let examples = [];
/** @type {{start: number, end: number, offers: string[], chosen: number} | null} */
let completion = null;

/** @param {() => boolean} isCurrent */
async function load(isCurrent) {
    const text = place().query;
    if (!text.trim()) {
        const terms = (await call("systems")).items.map((system) => system.terms?.replace(/\[[a-z, ]+\] /g, ""));
        examples = [...new Set(terms.filter((example) => example !== undefined))].slice(0, 12);
        return;
    }
    if (text !== answer?.text) pager.reset();
    const { from } = pager;
    if (text === answer?.text && from === answer.from && isAiming()) return;
    const result = await orRefusal(call("query", { text, from, limit: PAGE }));
    if (isCurrent()) answer = { text, from, result };
}

const poller = poll(load, 250, "queries");

// ---- Completion ----

/** Names that begin with the word come first. @param {string[]} names @param {string} word */
function ranked(names, word) {
    const at = (/** @type {string} */ name) => name.toLowerCase().indexOf(word.toLowerCase());
    return [...new Set(names)].filter((name) => at(name) >= 0).sort((a, b) => at(a) - at(b) || a.length - b.length);
}

/** @param {HTMLInputElement} box */
async function complete(box) {
    const end = box.selectionStart ?? 0;
    const before = box.value.slice(0, end);
    const word = /(\$|#)?[\p{L}\d_:<>/-]*$/u.exec(before)?.[0] ?? "";
    const start = end - word.length;
    const lead = before.slice(0, start);
    const isVariable = word[0] === "$";
    const names = isVariable
        ? ["$this", ...(`${lead} ${box.value.slice(end)}`.match(/\$[\p{L}\d_]+/gu) ?? [])]
        : [...game.types.values()].map(({ name }) => quoted(name));
    // An entity stands in a term's brackets, but for the first place of a bare pair, and in a comparison.
    const wantsEntity = !isVariable && /([\p{L}\d_>"]\([^()]*|\([^()]*,[^()]*|[=!]=\s*)$/u.test(lead);

    const mine = { start, end, offers: wantsEntity ? [] : ranked(names, word), chosen: 0 };
    completion = word ? mine : null;
    if (word && wantsEntity) {
        const range = { most: 50, more: () => completion === mine };
        const found = await list("search", { text: word.split("/").at(-1) }, range).catch(() => null);
        mine.offers = ranked(
            (found?.items ?? []).flatMap(({ path }) => (path ? quoted(path) : [])),
            word,
        );
    }
    mine.offers = mine.offers.includes(word) ? [] : mine.offers.slice(0, MOST_OFFERS);
    draw();
}

/** @param {string} offer */
function accept(offer) {
    const box = document.querySelector("textarea");
    if (!box || !completion) return;
    box.setRangeText(offer, completion.start, completion.end, "end");
    completion = null;
    go({ query: box.value });
}

/** @param {KeyboardEvent} event */
function onKey(event) {
    if (event.key === "Enter" && !event.shiftKey) event.preventDefault(); // the table is live already
    if (!completion?.offers.length) return;
    const { offers } = completion;
    const step = { ArrowDown: 1, ArrowUp: offers.length - 1 }[event.key];
    if (step) completion.chosen = (completion.chosen + step) % offers.length;
    else if (event.key === "Tab" || event.key === "Enter") accept(offers[completion.chosen]);
    else if (["Escape", "ArrowLeft", "ArrowRight", "Home", "End"].includes(event.key)) completion = null;
    if (step || event.key === "Tab" || event.key === "Escape") event.preventDefault();
    draw();
}

// ---- The text ----

/** The text again, to lie behind its box, with a mark where a message points. @param {string} text @param {string} message */
function marked(text, message) {
    const found = /^(?:line (\d+), )?column (\d+), at (?:`(.*?)`:|the end)/s.exec(message);
    if (!found) return [text, "\n"];
    const lines = text.split("\n");
    const line = Number(found[1] ?? 1) - 1;
    const start = [...lines.slice(0, line), [...(lines[line] ?? "")].slice(0, Number(found[2]) - 1).join("")].join(
        "\n",
    ).length;
    const end = start + (found[3]?.length ?? 0);
    return [text.slice(0, start), h("mark", {}, text.slice(start, end) || " "), text.slice(end), "\n"];
}

/** @param {string} text @param {string} message */
function queryBox(text, message) {
    const offers = completion?.offers ?? [];
    const box = h("textarea.search", {
        rows: 1,
        value: text,
        placeholder: "Position, !Frozen, (Likes, $x), Health($x)",
        spellcheck: "false",
        role: "combobox",
        "aria-label": "Query",
        "aria-invalid": message !== "" && "true",
        "aria-controls": "offers",
        "aria-expanded": String(offers.length > 0),
        "aria-activedescendant": offers.length > 0 && `offer-${completion?.chosen}`,
        onkeydown: onKey,
        oninput: (/** @type {Event} */ event) => {
            complete(controlOf(event));
            go({ query: controlOf(event).value });
        },
        onblur: () => {
            completion = null;
            draw();
        },
    });
    const options = offers.map((offer, i) => {
        const onmousedown = (/** @type {Event} */ event) => {
            event.preventDefault(); // the box keeps the focus
            accept(offer);
        };
        return h(
            "div",
            { id: `offer-${i}`, role: "option", "aria-selected": String(i === completion?.chosen), onmousedown },
            offer,
        );
    });
    return h(
        "div.query",
        {},
        h("pre", { "aria-hidden": "true" }, marked(text, message)),
        box,
        offers.length > 0 && h("div.offers", { id: "offers", role: "listbox", "--column": completion?.start }, options),
    );
}

// ---- The table ----

/** @param {Cell | null} cell @param {Label} column */
function cellOf(cell, column) {
    if (!cell) return h("td", {}, h("span.dim", {}, "\u2013"));
    const { target, owner, value } = cell;
    return h(
        "td",
        {},
        target && [entityLink(target), " "],
        value === undefined ? !target && "\u2713" : inline(value, wholeOf(column.type)),
        owner && !("of" in column) && h("span.dim", {}, " on ", entityLink(owner)),
    );
}

/** @param {Matches} matches */
function results({ items, next, count: total, complete: isComplete, vars, columns }) {
    const headings = [
        "$this",
        ...vars.map((name) => `$${name}`),
        ...columns.map(({ name, of }) => (of ? `${name}($${of})` : ` ${name}`)),
    ];
    const rows = items.map((row) =>
        h(
            "tr",
            { "aria-selected": String(row.id === place().entity) },
            [row, ...row.vars].map((entity) => h("td", {}, entityLink(entity))),
            row.cells.map((cell, i) => cellOf(cell, columns[i])),
        ),
    );
    const advice = game.status?.paused ? "Narrow it to see more." : "Pause the game to search further.";
    return [
        h(
            "div.toolbar",
            {},
            h(
                "span.tally",
                { role: "status" },
                !isComplete && "At least ",
                count(total),
                total === 1 ? " match" : " matches",
            ),
            !isComplete && h("span.dim", {}, `The query was cut short, to keep the game moving. ${advice}`),
            pager.buttons(next, () => poller.poke()),
        ),
        h("div.scroll.matches", {}, table(headings, rows)),
    ];
}

export function queriesView() {
    const text = place().query;
    const result = text.trim() ? answer?.result : undefined;
    const message = result instanceof Refusal && answer?.text === text ? result.message : "";
    const help = h(
        "div.scroll.help",
        {},
        h(
            "p",
            {},
            "Type a query, or start from that of a system. To see why a system passes an entity by, choose the entity.",
        ),
        examples.map((query) => h("a", { href: linkTo({ query }) }, query)),
    );
    return [
        h(
            "div.toolbar.typing",
            {},
            queryBox(text, message),
            message !== "" && h("span.refusal", { role: "alert" }, message),
        ),
        result && !(result instanceof Refusal) && results(result),
        !text.trim() && help,
    ];
}
