// A second entry point, which loads nothing that touches a file.
export { type DialogOptions, openDialog } from "./dialog.ts";
export { promptSecret } from "./prompt-secret.ts";
export { visible } from "./visible.ts";
