import { useQuery } from "@tanstack/react-query";
import { commands, type Ref, type Topic } from "../bindings";

/** Query options for an answer that is read again whenever one of these topics changes. */
export function live(...topics: Topic[]) {
  return { meta: { topics } };
}

export function useOverview() {
  return useQuery({
    queryKey: ["overview"],
    queryFn: commands.overview,
    ...live("accounts", "runs"),
  });
}

export function useAccount(name: string) {
  return useOverview().data?.accounts.find(({ account }) => account.name === name);
}

export function useGroup(group: Ref) {
  return useQuery({
    queryKey: ["group", group],
    queryFn: () => commands.group(group),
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
