const RETRY_MS = [25, 50, 100, 200, 400, 800, 1600];

/**
 * Evaluates an expression in the inspected page. DevTools refuses for a moment after each
 * navigation, and always on Chrome's own pages, where the result is undefined.
 */
export async function askPage<Value>(expression: string): Promise<Value | undefined> {
  for (const delay of RETRY_MS) {
    const value = await new Promise<Value | undefined>((resolve) => {
      chrome.devtools.inspectedWindow.eval<Value>(expression, (...[result]) => resolve(result));
    });
    if (value != null) return value;
    await new Promise((resolve) => setTimeout(resolve, delay));
  }
  return undefined;
}
