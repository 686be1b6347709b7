// What is read from a group's Kubernetes cluster.

import { queryOptions, skipToken, useQuery } from "@tanstack/react-query";
import { queryClient } from "../../backend/client";
import { commands, type Ref, type Row } from "../../bindings";

const KEY = "clusterView";
const EVERY_MS = 4000;

export function clusterViewOf(group?: Ref) {
  return queryOptions({
    queryKey: [KEY, group],
    queryFn: group ? () => commands.clusterView(group) : skipToken,
    gcTime: 0,
  });
}

/** A cluster announces nothing, so it is asked again and again while its nodes are on show. */
export function useClusterView({ ref, clusterRef }: Row) {
  const view = clusterViewOf(clusterRef ? ref : undefined);
  return useQuery({ ...view, refetchInterval: EVERY_MS }).data;
}

export function refreshClusters() {
  queryClient.invalidateQueries({ queryKey: [KEY] });
}
