import { lazy, Suspense, useEffect, useState } from "react";
import type { Overview } from "../../bindings";
import { useKeys } from "../../lib/useKeys";
import { go, type Route, useNavigation } from "../../navigation";
import { FleetScreen } from "../fleet/FleetScreen";
import { forgetFleet } from "../fleet/state";
import { ErrorBoundary } from "./Failures";
import { Palette } from "./Palette";
import { Rail } from "./Rail";
import styles from "./Shell.module.css";
import { Shortcuts } from "./Shortcuts";

const FormScreen = lazy(async () => ({ default: (await import("../form/FormScreen")).FormScreen }));
const ReviewScreen = lazy(async () => ({
  default: (await import("../review/ReviewScreen")).ReviewScreen,
}));
const ActivityScreen = lazy(async () => ({
  default: (await import("../activity/ActivityScreen")).ActivityScreen,
}));
const PresetsScreen = lazy(async () => ({
  default: (await import("../presets/PresetsScreen")).PresetsScreen,
}));
const AccountsScreen = lazy(async () => ({
  default: (await import("../accounts/AccountsScreen")).AccountsScreen,
}));

/** Mounted anew for each fleet, so that nothing of one shows in the other. */
export function Shell({ overview }: { overview: Overview }) {
  const route = useNavigation((navigation) => navigation.route);
  const [overlay, setOverlay] = useState<"palette" | "shortcuts" | null>(null);
  const close = () => setOverlay(null);

  useEffect(() => forgetFleet, []);
  useKeys({ "Mod+KeyK": () => setOverlay("palette") }, { whileTyping: true });
  useKeys({ "Shift+Slash": () => setOverlay("shortcuts"), Escape: () => go({ screen: "fleet" }) });

  return (
    <>
      <Rail
        overview={overview}
        onJump={() => setOverlay("palette")}
        onShortcuts={() => setOverlay("shortcuts")}
      />
      <main className={styles.screen}>
        <ErrorBoundary key={route.screen}>
          <Suspense>
            <Screen route={route} />
          </Suspense>
        </ErrorBoundary>
      </main>
      {overlay === "palette" && <Palette inSandbox={overview.inSandbox} onClose={close} />}
      {overlay === "shortcuts" && <Shortcuts onClose={close} />}
    </>
  );
}

function Screen({ route }: { route: Route }) {
  switch (route.screen) {
    case "fleet":
      return <FleetScreen />;
    case "form":
      return <FormScreen key={route.group} group={route.group} section={route.section} />;
    case "review":
      return <ReviewScreen key={route.group} group={route.group} act={route.act} />;
    case "activity":
      return <ActivityScreen opened={route} />;
    case "presets":
      return <PresetsScreen open={route.open} />;
    case "accounts":
      return <AccountsScreen account={route.account} />;
  }
}
