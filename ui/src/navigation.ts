import { create as createStore } from "zustand";
import { queryClient, toastFailure } from "./backend/client";
import {
  type Act,
  commands,
  type Errand,
  type Kind,
  type Ref,
  type Row,
  type Section,
} from "./bindings";
import { withdrawOffers } from "./parts";
import type { HistoryPlace } from "./screens/history/place";

export type Route =
  | { screen: "fleet" }
  | { screen: "form"; group: Ref; section?: Section; field?: string }
  /** Of the saved draft, or with `act` of a deletion or an action. */
  | { screen: "review"; group: Ref; act?: Act }
  /** Review of any errand. `from` is where Back leads. */
  | { screen: "errand"; errand: Errand; from: Route }
  | { screen: "bulk"; resources: Ref[] }
  | { screen: "calendar"; query?: string; resources?: Ref[] }
  | { screen: "capacity" }
  | ({ screen: "history" } & HistoryPlace)
  | { screen: "findings" }
  | { screen: "drafts" }
  | { screen: "iac"; group?: Ref }
  | ({ screen: "activity" } & Opened)
  | { screen: "presets"; open?: Ref }
  | { screen: "accounts"; account?: string };

/** What Activity has open: a run of ours, or a group's operation that was started elsewhere. */
export type Opened = { run?: number; operation?: { group: Ref; id: string } };

/** Dialogs that can open over any screen. */
type Prompt =
  { type: "addAccount" } | { type: "signIn"; account: string } | ({ type: "create" } & Start);

/** What a new resource starts from: a copy, a preset, or with neither, nothing. */
export type Start = { kind: Kind; like?: Row; preset?: string };

type Navigation = {
  route: Route;
  /** The rail's entry. The form and Review stay under the list that led to them. */
  home: Exclude<Route, Task>["screen"];
  /** The group that is open beside the fleet's table. It stays while other screens show. */
  openGroup: Ref | null;
  prompt: Prompt | null;
};

const START: Navigation = {
  route: { screen: "fleet" },
  home: "fleet",
  openGroup: null,
  prompt: null,
};

export const useNavigation = createStore<Navigation>(() => START);

const TASKS = ["form", "review", "errand", "bulk"] as const;
type Task = Extract<Route, { screen: (typeof TASKS)[number] }>;

function isTask(route: Route): route is Task {
  return TASKS.some((task) => task === route.screen);
}

export function go(route: Route) {
  useNavigation.setState(({ home }) => ({
    route,
    home: isTask(route)
      ? home === "activity" || home === "accounts"
        ? "fleet"
        : home
      : route.screen,
  }));
}

export function review(errand: Errand) {
  const { route } = useNavigation.getState();
  go({ screen: "errand", errand, from: route.screen === "errand" ? route.from : route });
}

export function showActivity(opened: Opened) {
  go({ screen: "activity", ...opened });
}

export function showGroup(openGroup: Ref | null) {
  useNavigation.setState({ route: { screen: "fleet" }, home: "fleet", openGroup });
}

export function prompt(prompt: Prompt | null) {
  useNavigation.setState({ prompt });
}

export const closePrompt = () => prompt(null);

export function create(start: Start) {
  prompt({ type: "create", ...start });
}

let switches = 0;

/** Returns a test of whether the fleet is still this one, for work done on leaving a screen. */
export function watchFleet() {
  const then = switches;
  return () => switches === then;
}

/** Moves between the user's own fleet and the sandbox's, carrying nothing from one to the other. */
export async function switchFleet(toSandbox: boolean) {
  // Counted first, as news of the other fleet may close the screen before the answer comes.
  switches += 1;
  try {
    await commands.switchFleet(toSandbox);
    withdrawOffers();
    useNavigation.setState(START);
    await queryClient.resetQueries();
  } catch (error) {
    toastFailure(error);
  }
}
