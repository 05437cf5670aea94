/* global print */
// Runs in the Hermes VM before the bundle, in place of React Native's Java or Objective-C.
// The VM can only print, so timers and sockets are asked of hermes.ts, which calls back.
(function (global) {
  function ask(request) {
    print("\n@" + JSON.stringify(request));
  }

  var timers = new Map();
  var lastTimer = 0;
  var enqueue = global.setImmediate;

  function timer(repeats) {
    return function (work, delay) {
      timers.set(++lastTimer, { work: work, repeats: repeats, delay: delay || 0 });
      ask({ timer: lastTimer, delay: delay || 0 });
      return lastTimer;
    };
  }

  function constants(values) {
    return { getConstants: () => values };
  }

  var screen = { width: 400, height: 800, scale: 2, fontScale: 1 };
  var modules = {
    SourceCode: constants({ scriptURL: global.device.scriptURL }),
    PlatformConstants: constants({
      Fingerprint: global.device.fingerprint,
      reactNativeVersion: { major: 0, minor: 86, patch: 3 },
    }),
    DeviceInfo: constants({ Dimensions: { window: screen, screen: screen } }),
    AppState: { ...constants({ initialAppState: "active" }), getCurrentAppState() {} },
    DevSettings: { addListener() {} },
    NativeReactNativeFeatureFlagsCxx: new Proxy({}, { get: () => () => false }),
    Networking: { sendRequest: (method, url) => ask({ log: method + " " + url }) },
    NativeMicrotasksCxx: { queueMicrotask: enqueue },
    ExceptionsManager: { reportException: (error) => ask({ log: error.message }) },
    WebSocketModule: {
      connect: (url, _protocols, _options, id) => ask({ socket: id, connect: url }),
      send: (text, id) => ask({ socket: id, send: text }),
      close: (_code, _reason, id) => ask({ socket: id, close: true }),
    },
  };

  Object.assign(global, {
    RN$Bridgeless: true,
    RN$registerCallableModule() {},
    __turboModuleProxy: (name) => modules[name],
    nativeModuleProxy: {},
    nativeLoggingHook: (message, level) => level > 1 && ask({ log: message }),
    setTimeout: timer(false),
    setInterval: timer(true),
    clearTimeout: (id) => timers.delete(id),
    clearInterval: (id) => timers.delete(id),
    // Apps add this for the official client, with react-native-get-random-values.
    crypto: { getRandomValues: (bytes) => bytes.map(() => Math.random() * 256) },
    native: {
      ask: ask,
      fire(id) {
        var due = timers.get(id);
        if (!due) return;
        if (due.repeats) ask({ timer: id, delay: due.delay });
        else timers.delete(id);
        due.work();
      },
      evaluate(id, source) {
        // oxlint-disable-next-line no-eval -- This is how the VM is given code.
        new Promise((resolve) => resolve((0, eval)(source))).then(
          (value) => ask({ answer: id, value: value }),
          (error) => ask({ answer: id, error: String(error && error.stack) }),
        );
      },
    },
  });
})(globalThis);
