export function App() {
  return <h1>Nodeyard</h1>;
}
