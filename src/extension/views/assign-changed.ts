/** The editor redraws at each assignment, which costs time and closes the hover that the person may be reading. */
export function assigningChanged<Target extends object>(target: Target): (values: Partial<Target>) => void {
  const assigned = new Map<string, string | undefined>();
  return (values) => {
    for (const [name, value] of Object.entries(values)) {
      const text = JSON.stringify(value);
      if (text !== assigned.get(name)) Object.assign(target, { [name]: value });
      assigned.set(name, text);
    }
  };
}
