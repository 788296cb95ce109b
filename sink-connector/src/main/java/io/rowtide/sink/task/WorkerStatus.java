package io.rowtide.sink.task;

import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.TablesHeldException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets a task mark its connector as failed, as the connector instance would on its own worker. The
 * instance and the tasks run on. Connect's API gives a task no way to report trouble but to die, so
 * this calls the worker's own listener, which {@code raiseError} ends in.
 */
final class WorkerStatus {
  private static final Logger log = LoggerFactory.getLogger(WorkerStatus.class);

  private final Object task;
  private final Method isStopping;
  private final Method shouldPause;
  private final Object herder;
  private final Method onFailure;

  private WorkerStatus(SinkTaskContext context) {
    task = fieldOfType(context, "WorkerSinkTask");
    isStopping = method(task, "isStopping").orElseThrow();
    shouldPause = method(task, "shouldPause").orElseThrow();
    // The listeners that count a task's states each pass them on, and the last is the herder.
    Object listener = task;
    while (method(listener, "onFailure", String.class, Throwable.class).isEmpty()) {
      listener = fieldOfType(listener, "TaskStatus$Listener");
    }
    herder = listener;
    onFailure = method(herder, "onFailure", String.class, Throwable.class).orElseThrow();
  }

  /** Empty if the worker is not built as those of Kafka 3.9 to 4.4 are. */
  static Optional<WorkerStatus> of(SinkTaskContext context) {
    try {
      return Optional.of(new WorkerStatus(context));
    } catch (RuntimeException unreachable) {
      log.info(
          "Only the connector instance can show this task's faults: {}", unreachable.toString());
      return Optional.empty();
    }
  }

  /** A task that is stuck outlives its connector, whose status it must not then bring back. */
  void raise(String connector, List<Fault> faults) {
    try {
      if (!(boolean) isStopping.invoke(task) && !(boolean) shouldPause.invoke(task)) {
        onFailure.invoke(herder, connector, new TablesHeldException(faults));
      }
    } catch (ReflectiveOperationException failure) {
      log.warn("Cannot show a fault in Connect's status, and will try again.", failure);
    }
  }

  private static Optional<Method> method(Object owner, String name, Class<?>... parameters) {
    return classesOf(owner)
        .flatMap(type -> Stream.of(type.getDeclaredMethods()))
        .filter(
            it -> it.getName().equals(name) && Arrays.equals(it.getParameterTypes(), parameters))
        .findFirst()
        .filter(Method::trySetAccessible);
  }

  private static Object fieldOfType(Object owner, String name) {
    Field field =
        classesOf(owner)
            .flatMap(type -> Stream.of(type.getDeclaredFields()))
            .filter(it -> it.getType().getName().equals("org.apache.kafka.connect.runtime." + name))
            .findFirst()
            .orElseThrow(() -> new NoSuchElementException(owner.getClass() + " has no " + name));
    try {
      field.setAccessible(true);
      return Objects.requireNonNull(field.get(owner));
    } catch (IllegalAccessException closed) {
      throw new IllegalStateException(closed);
    }
  }

  private static Stream<Class<?>> classesOf(Object owner) {
    return Stream.<Class<?>>iterate(owner.getClass(), Objects::nonNull, Class::getSuperclass);
  }
}
