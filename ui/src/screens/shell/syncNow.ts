import { toastFailure } from "../../backend/client";
import { commands } from "../../bindings";

/** Of one account, or of them all. */
export function syncNow(account: string | null) {
  commands.syncNow(account).catch(toastFailure);
}
