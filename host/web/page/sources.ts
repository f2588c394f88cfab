// Every way in which files and text come in.

import { one } from "./dom.js";
import { stored } from "./stored.js";

/** With no extension, the text itself shows its format. */
const pastedFile = (text: string): File => new File([text], "pasted text");

export function onFiles(take: (files: File[]) => void): void {
  const chooser = one<HTMLInputElement>("#files");
  for (const button of ["#choose", "#choose-model"]) one(button).onclick = () => chooser.click();
  chooser.onchange = () => {
    take([...(chooser.files ?? [])]);
    // The same file may be chosen again, once it is mended.
    chooser.value = "";
  };

  one("#made-up").onclick = async () => take([new File([await stored("reviews")], "made-up-reviews.csv")]);
  one("#use-pasted").onclick = () => take([pastedFile(one<HTMLTextAreaElement>("#pasted").value)]);

  addEventListener("paste", ({ target, clipboardData }) => {
    if (!clipboardData || (target instanceof Element && target.matches("input, textarea"))) return;
    // A spreadsheet also offers a picture of its cells.
    const text = clipboardData.getData("text/plain");
    const files = [...clipboardData.files].filter(({ type }) => !type.startsWith("image/"));
    take(files.length === 0 && text ? [pastedFile(text)] : files);
  });

  const hover = (isOver: boolean) => (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    // The browser would otherwise leave the page for the file.
    event.preventDefault();
    document.body.classList.toggle("dragging", isOver);
    if (event.type === "drop") take([...event.dataTransfer.files]);
  };
  addEventListener("dragover", hover(true));
  addEventListener("dragleave", hover(false));
  addEventListener("drop", hover(false));
}
