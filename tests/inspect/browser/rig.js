// Starts a game and opens its page in headless Chromium. The programs are named by $TOWERS and $ZOO,
// and the browser by $CHROMIUM, or found on the PATH.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { after, before } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const PATIENCE = 30000;

let browser;

before(async () => {
    const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
    browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
});

after(() => browser?.close());

/** Runs a game until the test ends. It must not complain, or end by itself. */
export async function start(test, program, ...args) {
    const child = spawn(program, args, { stdio: ["ignore", "pipe", "pipe"] });
    let complaints = "";
    child.stderr.on("data", (text) => (complaints += text));
    const ended = once(child, "close");
    test.after(async () => {
        child.kill("SIGKILL");
        assert.deepEqual([await ended, complaints], [[null, "SIGKILL"], ""]);
    });
    const [line] = await Promise.race([
        once(createInterface(child.stdout), "line"),
        ended.then(() => assert.fail(complaints)),
    ]);
    const url = new URL(line.replace("Open ", ""));

    async function rpc(method, params) {
        const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
        const reply = await (await fetch(`${url.origin}/rpc${url.search}`, { method: "POST", body })).json();
        assert.equal(reply.error, undefined);
        return reply.result;
    }
    return { child, ended, url, rpc };
}

/** Opens a game's page. Its script must raise no error, and ask nobody else for anything. */
export async function open(test, game, options = {}) {
    const context = await browser.newContext({ viewport: { width: 1280, height: 760 }, ...options });
    context.setDefaultTimeout(PATIENCE);
    const faults = [];
    context.on("weberror", (error) => faults.push(error.error().stack));
    context.on(
        "console",
        (message) => /Content Security Policy|Trusted/.test(message.text()) && faults.push(message.text()),
    );
    context.on("request", (request) => new URL(request.url()).origin !== game.url.origin && faults.push(request.url()));
    test.after(async () => {
        await context.close();
        assert.deepEqual(faults, []);
    });
    const page = await context.newPage();
    await page.goto(game.url.href);
    await page.getByRole("treeitem").first().waitFor();
    return page;
}

/** Asks until the answer is truthy, and returns it. */
export async function until(ask) {
    for (const end = Date.now() + PATIENCE; Date.now() < end; await sleep(30)) {
        const answer = await ask();
        if (answer) return answer;
    }
    assert.fail(`never true: ${ask}`);
}

/** Keeps the page's calls that pass a test from the game, as if that were slow, until `release`. */
export async function hold(page, passes) {
    let release;
    const released = new Promise((resolve) => (release = resolve));
    const held = [];
    await page.route("**/rpc", async (route) => {
        const call = route.request().postDataJSON();
        if (passes(call)) {
            held.push(call);
            await released;
        }
        await route.fallback();
    });
    return { held, release };
}

export const field = (page, name) => page.getByLabel(name, { exact: true });

export async function edit(page, name, text) {
    await field(page, name).fill(text);
    await field(page, name).press("Enter");
}

/** Finds an entity by the search box, and chooses it. */
export async function choose(page, search, name = search) {
    await page.getByRole("link", { name: "Entities" }).click();
    await field(page, "Search").fill(search);
    await page.getByRole("treeitem").filter({ hasText: name }).first().click();
    const handle = await page.locator("[role=treeitem][aria-selected=true] .handle").textContent();
    await page.locator("aside .handle").getByText(handle, { exact: true }).waitFor();
    return handle;
}

/** Keeps a picture of the page in $SCREENSHOTS, if that is set. */
export async function screenshot(page, name) {
    if (!process.env.SCREENSHOTS) return;
    await sleep(2500); // the charts fill
    await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` });
}
