// A component's value as rows of fields, which can be edited.
import { controlOf, h } from "./dom.js";
import { act, draw, game, isReadOnly, orRefusal, reload } from "./game.js";
import { button, count, entityLink, handleOf, hex, refusalOf, scalarText, wholeOf } from "./parts.js";
import { Refusal, call } from "./rpc.js";

/** @typedef {{entity: number, type: number, target?: number, path: Path}} Field The parameters that name one. */
/** @typedef {import("./dom.js").Described} Described */

const ELEMENTS = 32; // of an array, that a call gives
const LONGEST_TEXT = 4096;

/** @type {Map<string, {field: Field, from: number, value?: Value}>} The parts that are loaded on their own. */
const parts = new Map();
/** @type {Map<string, boolean>} Whether a field is open, where that is not as it was at first. */
const opened = new Map();
/** @type {Map<string, string>} What was typed, until the game has taken it. */
const drafts = new Map();

/** @param {Field} field */
const keyOf = (field) => JSON.stringify([field.entity, field.type, field.target, field.path]);

/** @param {Field} field @param {string | number} step @returns {Field} */
const below = (field, step) => ({ ...field, path: [...field.path, step] });

/** Loads an entity's parts again, and forgets those of any other. @param {number} entity */
export async function loadParts(entity) {
    for (const [key, part] of parts) {
        const value =
            part.field.entity === entity
                ? await orRefusal(call("get", { ...part.field, from: part.from }))
                : new Refusal();
        if (value instanceof Refusal) parts.delete(key);
        else part.value = value;
    }
}

/** @param {Field} field @param {number} from */
function loadPart(field, from) {
    parts.set(keyOf(field), { field, from });
    reload();
}

// ---- Editing ----

/** What was typed, as the game takes it. It judges whatever is not plainly a number. @param {string} text @param {Member} member */
function parsed(text, member) {
    if (member.kind === "chars") return text;
    const word = text.trim();
    if (member.kind === "entity") return word === "" || word === "none" ? null : word;
    const isReal = member.kind[0] === "f";
    const number = word === "" ? NaN : Number(word);
    const isExact = isReal ? Number.isFinite(number) : Math.abs(number) <= Number.MAX_SAFE_INTEGER;
    return isExact ? number : word;
}

/**
 * A box whose text is sent on Enter, or when it is left. Escape takes the game's again. What the game
 * refuses stays in it, beside the reason.
 * @param {string} key
 * @param {string} text
 * @param {(text: string) => Promise<unknown>} send It acts under `key`.
 * @param {import("./dom.js").Props} props
 */
export function textBox(key, text, send, props) {
    /** @param {Event} event */
    const commit = async (event) => {
        const typed = drafts.get(key);
        if (typed === undefined || (event.type === "blur" && game.refusals.has(key))) return;
        drafts.delete(key);
        const box = controlOf(event);
        const isTaken = await send(typed);
        if (drafts.has(key))
            game.refusals.delete(key); // the typing has gone on meanwhile
        else if (isTaken)
            box.blur(); // so that it is live again
        else drafts.set(key, typed);
        draw();
    };
    // An input would drop the line breaks.
    const input = h(text.includes("\n") ? "textarea" : "input", {
        key,
        rows: text.split("\n").length,
        value: drafts.get(key) ?? text,
        readonly: isReadOnly(),
        spellcheck: "false",
        autocomplete: "off",
        "aria-invalid": game.refusals.has(key) && "true",
        oninput: (/** @type {Event} */ event) => {
            drafts.set(key, controlOf(event).value);
            game.refusals.delete(key);
        },
        onblur: commit,
        onkeydown: (/** @type {KeyboardEvent} */ event) => {
            if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
                event.preventDefault();
                commit(event);
            }
            if (event.key !== "Escape") return;
            drafts.delete(key);
            game.refusals.delete(key);
            controlOf(event).blur();
            draw();
        },
        ...props,
    });
    return [input, refusalOf(key)];
}

/** @param {Field} field @param {Member} member @param {Value} value @returns {import("./dom.js").Content} */
function editor(field, member, value) {
    const key = keyOf(field);
    const props = { "aria-label": [game.types.get(field.type)?.name, ...field.path].join(".") };
    /** @param {unknown} changed */
    const set = (changed) => act(key, "set", { ...field, value: changed });
    /** @param {string} text */
    const send = (text) => set(parsed(text, member));

    if (member.kind === "bool") {
        const onchange = (/** @type {Event} */ event) => set(controlOf(event).checked);
        return [
            h("input", { ...props, type: "checkbox", checked: value, disabled: isReadOnly(), onchange }),
            refusalOf(key),
        ];
    }
    if (member.kind === "entity") {
        const target = /** @type {Ref | null} */ (value);
        const [box, refusal] = textBox(key, target ? handleOf(target.id) : "", send, { ...props, placeholder: "none" });
        return [box, target && entityLink(target), refusal];
    }
    const text = scalarText(value, member.kind);
    const constants = game.types.get(member.type)?.constants ?? [];
    if (constants.length) {
        const options = [...new Set([...constants, text])].map((name) => h("option", { key: name, value: name }, name));
        const onchange = (/** @type {Event} */ event) => set(controlOf(event).value);
        return [h("select", { ...props, value: text, disabled: isReadOnly(), onchange }, options), refusalOf(key)];
    }
    // A text that has been cut would lose its end.
    const isCut = member.kind === "chars" && new Blob([text]).size >= LONGEST_TEXT;
    return textBox(key, text, send, { ...props, class: "wide", readonly: isCut || isReadOnly() });
}

// ---- Rows ----

/** @param {Field} field @param {import("./dom.js").Content} label @param {import("./dom.js").Content} content */
function fieldRow(field, label, content) {
    const props = { key: keyOf(field), "--depth": Math.max(field.path.length - 1, 0) };
    return h("div.field", props, h("span.label", {}, label), h("span.editor", {}, content));
}

/** @param {Field} field @param {number} from @param {number} shown @param {number} length */
function arrayPager(field, from, shown, length) {
    return (
        shown < length && [
            button("\u2039", from > 0 && (() => loadPart(field, Math.max(from - ELEMENTS, 0))), {
                title: "Earlier elements",
            }),
            button("\u203a", from + shown < length && (() => loadPart(field, from + shown)), {
                title: "Later elements",
            }),
        ]
    );
}

/** @param {Field} field @param {Member} member @param {Value | undefined} given @param {string} name @returns {Described[]} */
function rowsOf(field, member, given, name) {
    const key = keyOf(field);
    const part = parts.get(key);
    const value = part?.value === undefined ? given : part.value;
    const from = part?.value === undefined ? 0 : part.from;
    if (value === undefined)
        return [
            fieldRow(
                field,
                name,
                button("Show", () => loadPart(field, 0)),
            ),
        ];

    const type = game.types.get(member.type);
    const isArray = member.count > 1 && Array.isArray(value);
    if (!isArray && Array.isArray(value)) {
        const size = type?.size ?? 0;
        const label = [name, name && ": ", `${count(size)} bytes`, from > 0 && ` from ${from}`];
        return [fieldRow(field, label, [h("code.bytes", {}, hex(value)), arrayPager(field, from, value.length, size)])];
    }
    if (!isArray && member.kind !== "struct") return [fieldRow(field, name, editor(field, member, value))];

    const isOpen = opened.get(key) ?? (!isArray || member.count <= 4);
    const toggle = () => {
        opened.set(key, !isOpen);
        draw();
    };
    const label = button(name, toggle, { class: "disclose", "aria-expanded": String(isOpen) });
    const kind = h("span.dim", {}, type?.name ?? member.kind, isArray && `[${member.count}]`);
    const heading = fieldRow(field, label, [
        kind,
        isArray && isOpen && arrayPager(field, from, value.length, member.count),
    ]);
    if (!isOpen) return [heading];
    const rows = isArray
        ? value.flatMap((element, i) =>
              rowsOf(below(field, from + i), { ...member, count: 1 }, element, `[${from + i}]`),
          )
        : (type?.members ?? []).flatMap((inner) =>
              rowsOf(below(field, inner.name), inner, Reflect.get(Object(value), inner.name), inner.name),
          );
    return field.path.length ? [heading, ...rows] : rows;
}

/** @param {number} entity @param {Component} component */
export function fieldsOf(entity, { type, target, value }) {
    return value === undefined ? [] : rowsOf({ entity, type, target: target?.id, path: [] }, wholeOf(type), value, "");
}
