import { create } from "zustand";
import { queryClient, toastFailure } from "./backend/client";
import { type Act, commands, type Ref, type Section } from "./bindings";

export type Route =
  | { screen: "fleet" }
  | { screen: "form"; group: Ref; section?: Section }
  /** Of the saved draft, or with `act` of a deletion or an action. */
  | { screen: "review"; group: Ref; act?: Act }
  | { screen: "activity"; run?: number }
  | { screen: "presets"; open?: Ref }
  | { screen: "accounts"; account?: string };

/** Dialogs that can open over any screen. */
export type Prompt = { type: "addAccount" } | { type: "signIn"; account: string };

type Navigation = {
  route: Route;
  /** The group that is open beside the fleet's table. It stays while other screens show. */
  openGroup: Ref | null;
  prompt: Prompt | null;
};

const START: Navigation = { route: { screen: "fleet" }, openGroup: null, prompt: null };

export const useNavigation = create<Navigation>(() => START);

export function go(route: Route) {
  useNavigation.setState({ route });
}

export function showGroup(openGroup: Ref | null) {
  useNavigation.setState({ route: { screen: "fleet" }, openGroup });
}

export function prompt(prompt: Prompt | null) {
  useNavigation.setState({ prompt });
}

/** Moves between the user's own fleet and the sandbox's, carrying nothing from one to the other. */
export async function switchFleet(toSandbox: boolean) {
  try {
    await commands.switchFleet(toSandbox);
    useNavigation.setState(START);
    await queryClient.resetQueries();
  } catch (error) {
    toastFailure(error);
  }
}
