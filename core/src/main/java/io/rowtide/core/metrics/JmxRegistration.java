package io.rowtide.core.metrics;

import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.Map;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An MXBean in the domain {@code io.rowtide}, for as long as it is open. */
public final class JmxRegistration implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(JmxRegistration.class);

  /** A task that is slow to stop must not take its successor's bean away. */
  private static final Map<ObjectName, JmxRegistration> OWNERS = new HashMap<>();

  private final ObjectName name;

  /** The labels are keys and values in turn. */
  public JmxRegistration(Object mxBean, String type, String... labels) {
    StringBuilder text = new StringBuilder("io.rowtide:type=" + type);
    for (int i = 0; i < labels.length; i += 2) {
      text.append(',').append(labels[i]).append('=').append(ObjectName.quote(labels[i + 1]));
    }
    try {
      name = new ObjectName(text.toString());
      synchronized (OWNERS) {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        if (server.isRegistered(name)) {
          server.unregisterMBean(name);
        }
        server.registerMBean(mxBean, name);
        OWNERS.put(name, this);
      }
    } catch (JMException failure) {
      throw new IllegalStateException("Cannot publish the metrics " + text, failure);
    }
  }

  @Override
  public void close() {
    synchronized (OWNERS) {
      try {
        if (OWNERS.remove(name, this)) {
          ManagementFactory.getPlatformMBeanServer().unregisterMBean(name);
        }
      } catch (JMException gone) {
        log.debug("Something else has removed the metrics {}.", name);
      }
    }
  }
}
