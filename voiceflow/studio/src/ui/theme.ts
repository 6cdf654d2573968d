import {
  convertCssVariables,
  createTheme,
  DEFAULT_THEME,
  defaultCssVariablesResolver,
  mergeMantineTheme,
} from "@mantine/core";

// Locking the page's scroll would write a <style> element, which the content security policy refuses.
const overlay = { lockScroll: false, closeButtonProps: { "aria-label": "Close" } };

export const theme = createTheme({
  fontFamily: "'Inter Variable', system-ui, sans-serif",
  headings: { fontWeight: "620" },
  primaryColor: "brand",
  primaryShade: 6,
  defaultRadius: "md",
  cursorType: "pointer",
  respectReducedMotion: true,
  colors: {
    brand: [
      "#eef2ff",
      "#e0e7ff",
      "#c7d2fe",
      "#a5b4fc",
      "#929dfa",
      "#6366f1",
      "#4f46e5",
      "#4338ca",
      "#3730a3",
      "#312e81",
    ],
    red: ["#fef2f2", "#fee2e2", "#fecaca", "#fca5a5", "#f98b8b", "#ef4444", "#c92222", "#b91c1c", "#991b1b", "#7f1d1d"],
    dark: [
      "#e6e7eb",
      "#c3c5cd",
      "#a2a5b1",
      "#70737f",
      "#393b45",
      "#2d2f38",
      "#23252c",
      "#1a1b21",
      "#131419",
      "#0d0e11",
    ],
  },
  components: {
    Modal: { defaultProps: { ...overlay, yOffset: "9vh", radius: "lg" } },
    Drawer: { defaultProps: overlay },
    Notification: { defaultProps: { closeButtonProps: overlay.closeButtonProps, withBorder: true } },
    Menu: { defaultProps: { shadow: "md", withInitialFocusPlaceholder: false } },
    Tooltip: { defaultProps: { openDelay: 300, fz: "xs", events: { hover: true, focus: true, touch: false } } },
    InputWrapper: { defaultProps: { withAsterisk: false } },
    Text: { defaultProps: { size: "sm" } },
    Anchor: { defaultProps: { size: "sm" } },
    Select: {
      defaultProps: { allowDeselect: false, checkIconPosition: "right", comboboxProps: { keepMounted: false } },
    },
  },
});

/** Gives the page the theme's variables as a constructed style sheet, which the content security policy allows. */
export function adoptTheme() {
  const variables = defaultCssVariablesResolver(mergeMantineTheme(DEFAULT_THEME, theme));
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`@layer mantine { ${convertCssVariables(variables, ":root")} }`);
  document.adoptedStyleSheets = [sheet];
}
