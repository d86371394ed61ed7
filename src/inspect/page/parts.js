// The small parts that several views show: numbers, links, values on one line, pagers and charts.
import { h } from "./dom.js";
import { game, linkTo } from "./game.js";

/** @typedef {import("./dom.js").Content} Content */

// ---- Numbers ----

/** @param {number} number */
export const count = (number) => number.toLocaleString("en-US");

/** @param {number} number @param {string[]} units @param {number} step */
function scaled(number, units, step) {
    let unit = 0;
    for (; number >= 1000 && unit < units.length - 1; unit++) number /= step;
    return `${number.toFixed(unit && number < 100 ? 1 : 0)} ${units[unit]}`;
}

/** @param {number} size */
export const bytes = (size) => scaled(size, ["B", "KiB", "MiB", "GiB"], 1024);

/** @param {number} nanoseconds */
export const duration = (nanoseconds) => scaled(nanoseconds, ["ns", "\u00b5s", "ms", "s"], 1000);

/** A number or a word. A float has the fewest digits that give it back. @param {Value} value @param {string} kind */
export function scalarText(value, kind) {
    if (kind !== "f32" || typeof value !== "number") return String(value);
    let digits = 1;
    while (digits < 9 && Math.fround(Number(value.toPrecision(digits))) !== value) digits++;
    return String(Number(value.toPrecision(digits)));
}

// ---- Entities and types ----

const GLOBAL = 2 ** 28;

/** As a query's text has it. @param {number} id */
export function handleOf(id) {
    return id === GLOBAL ? "#global" : `#${id % GLOBAL}v${Math.floor(id / GLOBAL)}`;
}

/** @param {Ref} entity */
export const titleOf = (entity) => entity.name ?? handleOf(entity.id);

/** A name or a path as a query's text has it. @param {string} name */
export function quoted(name) {
    const isWord = /^[\p{L}_][\p{L}\d_:<>/-]*$/u.test(name) && !/^(_|self|up|via|cascade|desc)$/.test(name);
    return isWord ? name : `"${name.replace(/["\\]/g, "\\$&")}"`;
}

/** @param {Ref | null} entity */
export function entityLink(entity) {
    if (!entity) return h("span.dim", {}, "none");
    if (entity.dead) return h("s.dim", { title: "It is not alive" }, handleOf(entity.id));
    return h("a", { href: linkTo({ entity: entity.id }), title: handleOf(entity.id) }, titleOf(entity));
}

/** `Health`, or `(Likes, bob)`. @param {Label} label */
export function labelled({ name, target }) {
    return h("span", {}, target ? ["(", name, ", ", entityLink(target), ")"] : name);
}

/** The member that stands for a whole value of a type. @param {number} type @returns {Member} */
export const wholeOf = (type) => ({ name: "", kind: "struct", count: 1, type });

/** @param {Value[]} values */
export const hex = (values) => values.map((byte) => Number(byte).toString(16).padStart(2, "0")).join(" ");

/** A value on one line. @param {Value | undefined} value @param {Member} member @returns {import("./dom.js").Described} */
export function inline(value, member) {
    if (value === undefined) return h("span.dim", {}, "\u2026");
    const type = game.types.get(member.type);
    if (member.count > 1 && Array.isArray(value)) {
        const elements = value.map((element, i) => [i > 0 && ", ", inline(element, { ...member, count: 1 })]);
        return h("span", {}, "[", elements, value.length < member.count && ", \u2026", "]");
    }
    if (Array.isArray(value)) return h("span.dim", {}, hex(value), value.length < (type?.size ?? 0) && " \u2026");
    if (member.kind === "entity") return entityLink(/** @type {Ref | null} */ (value));
    if (member.kind !== "struct") return h("span.value", {}, scalarText(value, member.kind));
    const members = (type?.members ?? []).map((inner, i) => [
        h("span.dim", {}, i > 0 && ", ", inner.name, " "),
        inline(Reflect.get(Object(value), inner.name), inner),
    ]);
    return member.name
        ? h("span", {}, h("span.dim", {}, "{"), members, h("span.dim", {}, "}"))
        : h("span", {}, members);
}

// ---- Controls ----

/** @param {string} text @param {(() => unknown) | false} action False disables it. @param {import("./dom.js").Props} [props] */
export function button(text, action, props = {}) {
    return h(
        "button",
        { type: "button", key: props.title ?? text, onclick: action || null, disabled: !action, ...props },
        text,
    );
}

/** Why the game refused a control, if it did. @param {string} control */
export function refusalOf(control) {
    return game.refusals.has(control) && h("span.refusal", { role: "alert" }, game.refusals.get(control));
}

/** Where a reader is in a list: the `from` of each page up to the one that is shown. */
export class Pager {
    starts = [0];

    get from() {
        return this.starts[this.starts.length - 1];
    }

    reset() {
        this.starts = [0];
    }

    /** Its buttons, unless there is only one page. @param {number | null} next @param {() => void} turned */
    buttons(next, turned) {
        /** @param {number[]} starts */
        const turn = (starts) => () => {
            this.starts = starts;
            turned();
        };
        const isFirst = this.starts.length === 1;
        if (isFirst && next === null) return null;
        return h(
            "span.pager",
            {},
            button("Previous", !isFirst && turn(this.starts.slice(0, -1))),
            h("span.dim", {}, `page ${this.starts.length}`),
            button("Next", next !== null && next !== this.from && turn([...this.starts, next])),
        );
    }
}

// ---- Tables and charts ----

/** A heading that starts with ">" is over numbers. @param {string[]} headings @param {Content} rows */
export function table(headings, rows) {
    const heads = headings.map((text) => h(text[0] === ">" ? "th.number" : "th", {}, text.replace(/^>/, "")));
    return h("table", {}, h("thead", {}, h("tr", {}, heads)), h("tbody", {}, rows));
}

/** A number in a table, over a bar of its share. @param {string} text @param {number} share */
export const barCell = (text, share) => h("td.number.bar", { "--share": (share || 0).toFixed(3) }, text);

/**
 * Stacks series of numbers, the latest on the right.
 * @param {string} title
 * @param {{values: number[], hue: number, isFaint?: boolean}[]} series
 * @param {number} width How many values fill it.
 * @param {(value: number) => string} spell
 */
export function chart(title, series, width, spell) {
    const sums = new Array(Math.max(0, ...series.map(({ values }) => values.length))).fill(0);
    const edges = series.map(({ values }) => [...sums].map((_, i) => (sums[i] += values[i] ?? 0)));
    // A power of two, or one and a half, so that the scale seldom jumps.
    const power = 2 ** Math.floor(Math.log2(Math.max(1, ...sums)));
    const top = Math.max(1, ...sums) < 1.5 * power ? 1.5 * power : 2 * power;
    const bands = series.map(({ hue, isFaint }, band) => {
        const steps = sums.map((_, i) => {
            const [low, high] = [edges[band - 1]?.[i] ?? 0, edges[band][i]].map((sum) =>
                (100 - (100 * sum) / top).toFixed(2),
            );
            return `M${width - sums.length + i} ${low}V${high}h1V${low}z`;
        });
        return h("path", { d: steps.join(""), "--hue": hue, class: isFaint && "faint" });
    });
    return h(
        "figure.chart",
        {},
        h("figcaption", {}, title, h("span.dim", {}, `0 to ${spell(top)}`)),
        h("svg", { viewBox: `0 0 ${width} 100`, preserveAspectRatio: "none", role: "img", "aria-label": title }, bands),
    );
}
