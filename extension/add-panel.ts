chrome.devtools.panels.create("AG-UI", "", "panel.html");
