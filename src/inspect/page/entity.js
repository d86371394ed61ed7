// The panel of the chosen entity, beside any view.
import { controlOf, h } from "./dom.js";
import { fieldsOf, loadParts, textBox } from "./fields.js";
import { act, draw, game, go, isReadOnly, linkTo, orRefusal, place, poll } from "./game.js";
import { button, count, entityLink, handleOf, labelled, quoted, refusalOf } from "./parts.js";
import { Refusal, call, list } from "./rpc.js";
import { keyOfSystem, nameOfSystem } from "./systems.js";

const MOST_VERDICTS = 24;
const MOST_ANCESTORS = 6;

/** @type {Entity | null} It stays after its death, as it was last seen. */
let entity = null;
/** @type {{id: number, message: string} | null} */
let absence = null;
/** @type {{id: number, items: (Verdict & {system: System})[], total: number} | null} */
let verdicts = null;
let systemFilter = "";
/** The entity whose Destroy has been pressed once. */
let doomed = 0;

// ---- Loading ----

poll(async (isCurrent) => {
    const id = place().entity;
    if (!id) return;
    const [loaded] = await Promise.all([orRefusal(call("entity", { entity: id })), loadParts(id)]);
    if (!isCurrent()) return;
    absence = loaded instanceof Refusal ? { id, message: loaded.message } : null;
    if (!(loaded instanceof Refusal)) entity = loaded;
}, 150);

const verdictPoller = poll(async (isCurrent) => {
    const id = place().entity;
    if (!id) return;
    const systems = (await list("systems", {})).items.filter(
        (system) => system.terms && nameOfSystem(system).toLowerCase().includes(systemFilter),
    );
    const items = [];
    for (const system of systems.slice(0, MOST_VERDICTS)) {
        const verdict = await orRefusal(call("explain", { entity: id, system: keyOfSystem(system) }));
        if (!isCurrent()) return;
        if (!(verdict instanceof Refusal)) items.push({ ...verdict, system });
    }
    verdicts = { id, items, total: systems.length };
}, 1000);

// ---- Its name, its parent and its life ----

/** @param {Entity} shown */
function heading({ id, name, ancestors }) {
    const clone = async () => {
        const copy = await act(`life ${id}`, "clone", { entity: id });
        if (copy) go({ entity: copy.id });
    };
    const destroy = () => {
        doomed = doomed === id ? 0 : id;
        if (!doomed) act(`life ${id}`, "destroy", { entity: id });
        draw();
    };
    const spare = () => {
        doomed = 0;
        draw();
    };
    const rename = (/** @type {string} */ text) => act(`name ${id}`, "rename", { entity: id, name: text || null });
    const reparent = (/** @type {string} */ text) =>
        act(`parent ${id}`, "reparent", { entity: id, parent: text.trim() || null });
    const [nameBox, nameRefusal] = textBox(`name ${id}`, name ?? "", rename, {
        class: "title",
        placeholder: "no name",
        "aria-label": "Name",
    });
    const [parentBox, parentRefusal] = textBox(
        `parent ${id}`,
        ancestors.length ? handleOf(ancestors[0].id) : "",
        reparent,
        {
            placeholder: "none",
            title: "A path, or a handle such as #3v1",
            "aria-label": "Parent",
        },
    );
    return h(
        "section.heading",
        {},
        h(
            "div.toolbar",
            {},
            nameBox,
            h("span.handle", {}, handleOf(id)),
            button("Clone", !isReadOnly() && clone),
            button(doomed === id ? "Really?" : "Destroy", !isReadOnly() && destroy, {
                key: "destroy",
                class: "danger",
                onblur: spare,
            }),
        ),
        nameRefusal,
        refusalOf(`life ${id}`),
        h(
            "div.field",
            {},
            h("span.label", {}, "parent"),
            h(
                "span.editor",
                {},
                parentBox,
                h(
                    "span",
                    {},
                    ancestors.length > MOST_ANCESTORS && "\u2026 / ",
                    ancestors
                        .slice(0, MOST_ANCESTORS)
                        .toReversed()
                        .map((above, i) => [i > 0 && " / ", entityLink(above)]),
                ),
                parentRefusal,
            ),
        ),
    );
}

// ---- What it has ----

/** @param {number} id @param {Component} component */
function componentSection(id, component) {
    const { type, name, target, base, object } = component;
    const key = `component ${id} ${type} ${target?.id}`;
    const remove = () => act(key, "remove", { entity: id, type, target: target?.id });
    return h(
        "section.component",
        { key, class: base && "inherited", "aria-label": name },
        h(
            "h3",
            {},
            labelled(component),
            base &&
                h(
                    "span.dim",
                    { title: "An edit gives the entity a copy of its own" },
                    "inherited from ",
                    entityLink(base),
                ),
            object && h("span.dim", { title: "An edit shows in all that share it" }, "shared as ", entityLink(object)),
            game.types.get(type)?.traits.map((trait) => h("span.chip", {}, trait)),
            !base &&
                !isReadOnly() &&
                button("\u00d7", remove, { class: "quiet", title: `Remove ${name}`, "aria-label": `Remove ${name}` }),
        ),
        refusalOf(key),
        fieldsOf(id, component),
    );
}

/** @type {WeakMap<Map<number, Type>, import("./dom.js").Described>} There may be thousands, so it is described once. */
const typeLists = new WeakMap();

function typeList() {
    if (!typeLists.has(game.types)) {
        const options = [...game.types.values()].slice(0, 2000).map(({ name }) => h("option", {}, name));
        typeLists.set(game.types, h("datalist", { id: "types" }, options));
    }
    return typeLists.get(game.types);
}

/** @param {number} id */
function addForm(id) {
    const onsubmit = async (/** @type {SubmitEvent} */ event) => {
        event.preventDefault();
        const form = /** @type {HTMLFormElement} */ (event.currentTarget);
        const [type, target] = [...new FormData(form).values()].map((text) => String(text).trim());
        if (await act(`add ${id}`, "add", { entity: id, type, target: target || null })) form.reset();
    };
    return h(
        "form.toolbar.add",
        { key: id, onsubmit },
        h("input", {
            name: "type",
            list: "types",
            required: true,
            autocomplete: "off",
            placeholder: "Add a component or a relation",
            "aria-label": "Type to add",
        }),
        h("input", { name: "target", autocomplete: "off", placeholder: "its target, if any", "aria-label": "Target" }),
        h("button", {}, "Add"),
        typeList(),
        refusalOf(`add ${id}`),
    );
}

// ---- Who relates to it, and who visits it ----

/** @param {number} id @param {Sources} sources */
function sourcesRow(id, { type, name, count: total, complete, entities }) {
    const query = `(${quoted(name)}, ${handleOf(id)}), ?Disabled, ?Prefab`;
    const all = h("a.dim", { href: linkTo({ view: "queries", query }) }, `all ${count(total)}${complete ? "" : "+"}`);
    return h(
        "div.field",
        { key: type },
        h("span.label", {}, name),
        h("span.editor", {}, entities.map(entityLink), total > entities.length && all),
    );
}

/** @param {number} id */
function verdictSection(id) {
    const { items, total } = verdicts?.id === id ? verdicts : { items: [], total: 0 };
    const oninput = (/** @type {Event} */ event) => {
        systemFilter = controlOf(event).value.trim().toLowerCase();
        verdictPoller.poke();
    };
    const rows = items.map(({ system, matches, text }) =>
        h(
            "div.field.verdict",
            { key: system.system, class: matches && "matches", title: system.terms },
            h("span.label", {}, nameOfSystem(system)),
            h(
                "span.editor",
                {},
                text.replace(/^.*?\d+v\d+\)? (?=lacks|has|matches|is )/s, ""),
                !system.enabled && " (switched off)",
            ),
        ),
    );
    return h(
        "section.verdicts",
        { "aria-label": "Matching systems" },
        h(
            "h2",
            {},
            "Which systems match it, and why not",
            h("input", {
                type: "search",
                placeholder: "filter",
                "aria-label": "Filter the systems",
                value: systemFilter,
                oninput,
            }),
        ),
        rows,
        total > MOST_VERDICTS && h("p.dim", {}, `The filter can find ${count(total - MOST_VERDICTS)} more.`),
    );
}

export function entityPanel() {
    const id = place().entity;
    const shown = entity?.id === id ? entity : null;
    const message = absence?.id === id && absence.message;
    const close = h("a.close", { href: linkTo({ entity: null }), "aria-label": "Close the entity" }, "\u00d7");
    return h(
        "aside.scroll",
        { "aria-label": "Entity", class: message && "dead" },
        close,
        message && h("p.notice", { role: "status" }, message, shown && ". This is how it was last seen."),
        shown && [
            heading(shown),
            shown.components.map((component) => componentSection(shown.id, component)),
            shown.left_out > 0 &&
                h("p.dim", {}, `A query can show ${count(shown.left_out)} more of its pairs and components.`),
            !isReadOnly() && addForm(shown.id),
            shown.sources.length > 0 &&
                h(
                    "section.sources",
                    { "aria-label": "Sources" },
                    h("h2", {}, "Who relates to it"),
                    shown.sources.map((sources) => sourcesRow(shown.id, sources)),
                ),
            verdictSection(shown.id),
        ],
    );
}
