// Light or dark: the system's choice, until the user makes one.

import { find } from "./dom.js";

const systemDark = matchMedia("(prefers-color-scheme: dark)");

export const theme = () => localStorage.getItem("theme") ?? (systemDark.matches ? "dark" : "light");

/** Applies the theme and keeps it applied. The window gets a "theme" event at each change. */
export function watchTheme() {
  const button = find("#theme");
  const apply = () => {
    document.documentElement.dataset.theme = theme();
    button.textContent = theme() === "dark" ? "Light" : "Dark";
    dispatchEvent(new Event("theme"));
  };
  button.onclick = () => {
    localStorage.setItem("theme", theme() === "dark" ? "light" : "dark");
    apply();
  };
  systemDark.onchange = apply;
  apply();
}
