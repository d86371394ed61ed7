// Draws the page. A view describes its elements with h(), and patch() makes the document match, so
// that focus, scrolling and typing survive live updates. A string only ever becomes a text node.

/** @typedef {Record<string, unknown>} Props */
/** @typedef {{tag: string, identity: string, props: Props, children: Drawn[]}} Described */
/** @typedef {Described | string} Drawn */
/** @typedef {Drawn | number | boolean | null | undefined} Leaf */
/** @typedef {Leaf | (Leaf | (Leaf | Leaf[])[])[]} Content */

const SVG_TAGS = new Set(["svg", "path", "line"]);

/** @type {WeakMap<Node, Described>} */
const described = new WeakMap();

/**
 * Describes an element. `tag` may have classes, as in "div.row". A prop is an attribute, but for:
 * `key`, which tells like siblings apart; `on...`, a handler; `--...`, a CSS variable; `checked`; and
 * `value`, which leaves the text of a box alone while it is in use.
 * @param {string} tag
 * @param {Props} [props]
 * @param {...Content} children Booleans, null and undefined are left out.
 * @returns {Described}
 */
export function h(tag, props = {}, ...children) {
    const [name, ...classes] = tag.split(".");
    if (props.class) classes.push(String(props.class));
    return {
        tag: name,
        identity: `${tag} ${props.key}`,
        props: { ...props, class: classes.join(" ") || null },
        children: /** @type {Leaf[]} */ (children.flat(3))
            .filter((child) => child !== null && child !== undefined && typeof child !== "boolean")
            .map((child) => (typeof child === "object" ? child : String(child))),
    };
}

/** @param {HTMLElement | SVGElement} element @param {string} name @param {unknown} value */
function setProp(element, name, value) {
    if (name.startsWith("on")) {
        Reflect.set(element, name, value);
    } else if (name.startsWith("--")) {
        element.style.setProperty(name, String(value ?? ""));
    } else if (value === null || value === undefined || value === false) {
        element.removeAttribute(name);
    } else {
        element.setAttribute(name, value === true ? "" : String(value));
    }
}

/** @param {HTMLElement | SVGElement} element @param {Described} wanted */
function update(element, wanted) {
    if (described.get(element) === wanted) return;
    const { props } = wanted;
    const before = described.get(element)?.props ?? {};
    described.set(element, wanted);
    for (const name of new Set([...Object.keys(before), ...Object.keys(props)])) {
        if (name !== "key" && name !== "value" && name !== "checked" && props[name] !== before[name])
            setProp(element, name, props[name]);
    }
    patch(element, wanted.children);

    // These come last, since a slider's bounds and a list's options limit its value.
    if ("checked" in props) Reflect.set(element, "checked", props.checked);
    // A box of one line stands still, so that its text can be selected. A larger one follows the URL, say.
    const isHeld =
        wanted.tag === "input" ? props.type !== "range" : wanted.tag === "textarea" && props.value === before.value;
    const isInUse = isHeld && element === document.activeElement;
    if ("value" in props && !isInUse && Reflect.get(element, "value") !== String(props.value))
        Reflect.set(element, "value", props.value);
}

/** @param {Drawn | undefined} drawn */
function identityOf(drawn) {
    return typeof drawn === "object" ? drawn.identity : "";
}

/** @param {Drawn} drawn */
function create(drawn) {
    if (typeof drawn === "string") return document.createTextNode(drawn);
    return SVG_TAGS.has(drawn.tag)
        ? document.createElementNS("http://www.w3.org/2000/svg", drawn.tag)
        : document.createElement(drawn.tag);
}

/** Makes an element's children what is described. @param {Element} parent @param {Drawn[]} wanted */
export function patch(parent, wanted) {
    const spare = Map.groupBy(parent.childNodes, (node) => identityOf(described.get(node)));
    const nodes = wanted.map((drawn) => spare.get(identityOf(drawn))?.shift() ?? create(drawn));
    // Removing comes first, so that what stays need not move, which would take its focus.
    for (const node of [...spare.values()].flat()) node.remove();
    wanted.forEach((drawn, i) => {
        const node = nodes[i];
        if (parent.childNodes[i] !== node) parent.insertBefore(node, parent.childNodes[i] ?? null);
        if (typeof drawn !== "string") update(/** @type {HTMLElement} */ (node), drawn);
        else if (node.nodeValue !== drawn) node.nodeValue = drawn;
    });
}

/** The control that an event came from. @param {Event} event */
export function controlOf(event) {
    return /** @type {HTMLInputElement} */ (event.currentTarget);
}
