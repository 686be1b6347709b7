import { queryOptions, skipToken, useQuery } from "@tanstack/react-query";
import { commands, type Kind, type Ref, type Topic } from "../bindings";

/** Query options for an answer that is read again whenever one of these topics changes. */
export function live(...topics: Topic[]) {
  return { meta: { topics } };
}

export const overviewQuery = queryOptions({
  queryKey: ["overview"],
  queryFn: commands.overview,
  ...live("accounts", "runs"),
});

export function useOverview() {
  return useQuery(overviewQuery);
}

export function useAccounts() {
  return useOverview().data?.accounts ?? [];
}

export function useAccount(name: string) {
  return useAccounts().find(({ account }) => account.name === name);
}

export function useGroup(group: Ref | null) {
  return useQuery({
    queryKey: ["group", group],
    queryFn: group === null ? skipToken : () => commands.group(group),
    ...live("fleet", "accounts"),
  });
}

/** Of one group, or of the whole fleet. */
export function useRuns(group: Ref | null) {
  return useQuery({
    queryKey: ["runs", group],
    queryFn: () => commands.runs(group),
    ...live("runs"),
  });
}

/** Those that were started elsewhere: of one group, or of the whole fleet. */
export function useOperations(group: Ref | null) {
  return useQuery({
    queryKey: ["operations", group],
    queryFn: () => commands.operations(group),
    ...live("runs"),
  });
}

export function usePlaces(kind: Kind) {
  return useQuery({
    queryKey: ["places", kind],
    queryFn: () => commands.places(kind),
    ...live("fleet", "accounts"),
  });
}

export function usePresets() {
  return useQuery({ queryKey: ["presets"], queryFn: commands.presets, ...live("fleet") });
}

export function useProviders() {
  return useOverview().data?.catalog.providers ?? [];
}
