// Saved settings switch off the access that was given for the old ones, so the review follows at once.

import { send, toast } from "./client.js";
import { openPanel } from "./navigation.js";

export async function offerReview(settingsChanged) {
  const { scope, profiles = [] } = await send({ context_id: globalThis.getContext?.() ?? "", operation: "status" });
  const lapsed = [scope, ...profiles].find((each) => each?.changed?.length);
  if (lapsed) {
    const { store } = await import("./store.js");
    await store.refresh();
    store.reviewedProfile = lapsed.profile;
    await openPanel("setup");
  } else if (settingsChanged) {
    toast("Saved. Where these settings apply, access is off until you allow it in Setup.");
  }
}
