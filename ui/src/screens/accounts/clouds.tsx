import { useOverview } from "../../backend/queries";
import { CloudMark } from "../../parts";

export function useClouds() {
  return useOverview().data?.catalog.clouds ?? [];
}

export function useCloud(id: string) {
  return useClouds().find((cloud) => cloud.id === id);
}

export function MarkOfCloud({ cloud }: { cloud: string }) {
  const info = useCloud(cloud);
  return info ? <CloudMark letters={info.mark} name={info.label} /> : null;
}
