package io.rowtide.lake.export;

import io.rowtide.core.settings.Settings;
import io.rowtide.lake.objectstore.ObjectStore;
import io.rowtide.sink.store.StoreFactory;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Set;

/** The real store on a real folder or bucket, where a test has its say around each call. */
public final class WatchedExports {
  /** Runs before each call on the files, and again once one that changes them has taken effect. */
  public interface Watcher {
    void at(String step) throws IOException;
  }

  private static final Set<String> CHANGES = Set.of("create", "keep", "move", "delete");

  private WatchedExports() {}

  public static StoreFactory stores(Settings settings, Watcher watcher) {
    return () -> {
      ObjectStore real = settings.get(ExportSettings.TARGET_URL).open(settings);
      InvocationHandler watched =
          (self, method, arguments) -> {
            if (!method.getName().equals("close")) {
              watcher.at("before " + method.getName());
            }
            Object result;
            try {
              result = method.invoke(real, arguments);
            } catch (InvocationTargetException failure) {
              throw failure.getCause();
            }
            if (CHANGES.contains(method.getName())) {
              watcher.at("after " + method.getName());
            }
            return result;
          };
      Class<?>[] types = {ObjectStore.class};
      return new ExportStore(
          settings,
          (ObjectStore) Proxy.newProxyInstance(types[0].getClassLoader(), types, watched));
    };
  }
}
