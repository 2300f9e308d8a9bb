// A file can be dropped anywhere. Left to the browser, it would replace the page or be downloaded.

export function acceptDrops(take) {
  const mark = (isOver) => document.body.classList.toggle("dragging", isOver);
  const forFiles = (act) => (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return; // text may still be dragged into a field
    event.preventDefault();
    act(event);
  };
  addEventListener("dragover", forFiles(() => mark(true)));
  addEventListener("dragleave", forFiles(({ relatedTarget }) => mark(relatedTarget !== null)));
  addEventListener("drop", forFiles(({ dataTransfer }) => {
    mark(false);
    take([...dataTransfer.files]);
  }));
}
