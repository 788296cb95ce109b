package io.rowtide.core.fault;

import io.rowtide.core.settings.Setting;

/** What a task does about a table that cannot go on. */
public enum BlockAction {
  FAIL,
  PAUSE;

  public static final Setting<BlockAction> SETTING =
      Setting.choice("block.action", BlockAction.class)
          .orElse("pause")
          .perTable()
          .doc(
              "What a table that cannot go on does. With pause, that table alone is held, Connect shows the connector as failed while its tasks run on, and the table resumes by itself once the cause is gone. With fail, the task fails.");
}
