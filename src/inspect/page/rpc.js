// Calls the game, and keeps what the page shows up to date.

export const token = new URLSearchParams(location.search).get("token") ?? "";

/** When the game last answered a call. */
export const contact = { at: performance.now() };

/** The game has answered, and said no. */
export class Refusal extends Error {}

/** The game has not answered. `isStranger` if something else has, which knows another token. */
export class Silence extends Error {
    /** @param {boolean} isStranger */
    constructor(isStranger) {
        super("the game does not answer");
        this.isStranger = isStranger;
    }
}

/**
 * @template {keyof Results} Method
 * @param {Method} method
 * @param {object} [params]
 * @returns {Promise<Results[Method]>}
 */
export async function call(method, params = {}) {
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
    const headers = { Authorization: `Bearer ${token}` };
    const response = await fetch("/rpc", { method: "POST", headers, body }).catch(() => null);
    if (response?.status === 413) throw new Refusal("that is too long");
    const reply = response?.ok ? await response.json().catch(() => null) : null;
    if (!reply) throw new Silence(response?.status === 403);
    contact.at = performance.now();
    if (reply.error) throw new Refusal(reply.error.message);
    return reply.result;
}

/**
 * Joins the pages of a list, until there are `most` items or `more`, which sees those so far, says no.
 * @template {"types" | "children" | "search" | "systems" | "usage" | "tables"} Method
 * @param {Method} method
 * @param {object} params
 * @param {{from?: number, most?: number, more?: (items: Results[Method]["items"][number][]) => boolean}} [range]
 * @returns {Promise<Page<Results[Method]["items"][number]>>}
 */
export async function list(method, params, { from = 0, most = Infinity, more = () => true } = {}) {
    const items = [];
    for (;;) {
        /** @type {Page<Results[Method]["items"][number]>} */
        const page = await call(method, { ...params, from, limit: Math.min(most - items.length, 200) });
        items.push(...page.items);
        if (page.next === null || items.length >= most || !more(items)) return { items, next: page.next };
        from = page.next;
    }
}

/** Loads something again and again, for as long as it is in sight. */
export class Poller {
    #round = 0;
    #timer = 0;
    #isLoading = false;

    /**
     * @param {(isCurrent: () => boolean) => Promise<void>} load It keeps nothing unless `isCurrent`.
     * @param {number} period The least milliseconds between loads. A slow one is made more seldom.
     * @param {() => void} draw
     * @param {() => boolean} isInSight
     */
    constructor(load, period, draw, isInSight) {
        this.load = load;
        this.period = period;
        this.draw = draw;
        this.isInSight = isInSight;
    }

    /** Loads as soon as it can. What is on its way is out of date. Out of sight, it rests until the next poke. */
    async poke() {
        this.#round++;
        if (this.#isLoading) return;
        clearTimeout(this.#timer);
        if (!this.isInSight()) return;
        const round = this.#round;
        const start = performance.now();
        this.#isLoading = true;
        try {
            await this.load(() => round === this.#round);
        } catch (error) {
            if (!(error instanceof Silence)) reportError(error); // the banner tells of a silence
        }
        this.#isLoading = false;
        this.draw();
        const pause = Math.min(Math.max(this.period, 2 * (performance.now() - start)), 3000);
        this.#timer = setTimeout(() => this.poke(), round === this.#round ? pause : 0);
    }
}
