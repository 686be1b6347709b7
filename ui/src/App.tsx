import { ScreenHeader, Toasts } from "./parts";

export function App() {
  return (
    <>
      <ScreenHeader title="Nodeyard" />
      <Toasts />
    </>
  );
}
