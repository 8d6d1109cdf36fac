// The reviewer's actions in order. They are kept in the browser's storage, and the rows follow from them.

const NOT_READ = "This browser cannot read its storage, so any earlier work on this page is not shown.";
const NOT_KEPT = "This browser cannot store your work. Save it as TMX or XLIFF before you leave.";

class ActionHistory {
  // `key` differs for every page, since a browser may give all local files one storage.
  constructor(firstRows, key, { onOtherTab }) {
    Object.assign(this, { firstRows, key: `isogloss review ${key}`, fault: "" });
    this.load();
    addEventListener("storage", (event) => {
      if (event.key === this.key && event.newValue) {
        this.load();
        onOtherTab();
      } else if (event.key === this.key || event.key === null) {
        this.store();
      }
    });
  }

  load() {
    this.undone = [];
    try {
      this.replay(JSON.parse(localStorage.getItem(this.key)) ?? []);
    } catch {
      this.replay([]);
      this.fault = NOT_READ;
    }
  }

  store() {
    try {
      localStorage.setItem(this.key, JSON.stringify(this.actions));
      this.fault = "";
    } catch {
      this.fault = NOT_KEPT;
    }
  }

  replay(actions) {
    this.actions = actions;
    this.rows = [...this.firstRows];
    for (const action of actions) ACTIONS[action.name](this.rows, action);
  }

  apply(action, undone = []) {
    ACTIONS[action.name](this.rows, action);
    this.actions.push(action);
    this.undone = undone;
    this.store();
  }

  undo() {
    const action = this.actions.at(-1);
    if (!action) throw new Refusal("There is nothing to undo.");
    this.replay(this.actions.slice(0, -1));
    this.undone.push(action);
    this.store();
    return action;
  }

  redo() {
    const action = this.undone.pop();
    if (!action) throw new Refusal("There is nothing to redo.");
    this.apply(action, this.undone);
    return action;
  }
}
