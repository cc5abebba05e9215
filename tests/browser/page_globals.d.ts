declare const m: import("mithril").Static;
