// Runs before the first paint, so that a chosen theme never flashes the other one.
{
  const root = document.documentElement;
  const KEY = "wellworn-theme";

  const storage = (use) => {
    try {
      return use(localStorage);
    } catch {
      return null; // a browser may deny storage; the choice then lasts for this page
    }
  };

  const chosen = storage((kept) => kept.getItem(KEY));
  if (chosen) root.dataset.theme = chosen;

  document.addEventListener("click", (event) => {
    if (!event.target.closest("[data-theme-switch]")) return;
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
    root.dataset.theme = theme;
    storage((kept) => (theme === system ? kept.removeItem(KEY) : kept.setItem(KEY, theme)));
  });
}
