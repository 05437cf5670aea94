import { create } from "zustand";

export const SCREENS = ["Chat", "Orders"] as const;

interface Route {
  screen: (typeof SCREENS)[number];
  params?: { order?: string };
}

interface Toast {
  message: string;
  duration?: number;
}

interface Modal {
  id: string;
  props?: { title?: string; code?: string };
}

export const useNavigation = create<{ route: Route; toast?: Toast; modal?: Modal }>(() => ({
  route: { screen: "Chat" },
}));

export const navigate = (route: Route) => useNavigation.setState({ route });
export const openModal = (modal: Modal) => useNavigation.setState({ modal });
export const closeModal = () => useNavigation.setState({ modal: undefined });

export function showToast(toast: Toast) {
  useNavigation.setState({ toast });
  setTimeout(() => {
    if (useNavigation.getState().toast === toast) useNavigation.setState({ toast: undefined });
  }, toast.duration ?? 4000);
}
