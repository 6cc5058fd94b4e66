// What the tests share: one browser, one server, and a fresh page for each. Every test also fails on a console error.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { LAPTOP, User, inRepository, launchBrowser, start } from "./rig.js";

const [browser, server] = await Promise.all([launchBrowser(), start("serve", "three-passes")]);
after(() => Promise.all([browser.close(), server.stop()]));

export const sample = (/** @type {string} */ name) => inRepository(`crates/formats/tests/samples/${name}`);

/** @param {string} name @param {(user: User) => Promise<void>} act @param {{url?: () => Promise<string>, viewport?: typeof LAPTOP}} [options] */
export function story(name, act, { url = async () => server.url, viewport = LAPTOP } = {}) {
  test(name, async (context) => {
    const session = await browser.newContext({ viewport });
    const user = new User(await session.newPage());
    context.after(() => session.close());
    user.page.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 60_000));
    await user.visit(await url());
    await act(user);
    assert.deepEqual(user.faults, []);
  });
}

/** @param {User} user */
export async function fightToTheEnd(user) {
  await user.set("Pace", "Flat out");
  await user.press("Fight");
  return user.read("Battle");
}
