import type { ErasureList, ErasedUser } from '#oversight/erasure';
import { type LastSeen, LastSeenStore } from '#oversight/operations';
import type { Link } from './link.js';

class LastSeenOnDisk extends LastSeenStore {
  constructor(
    private readonly files: Map<string, LastSeen>,
    private readonly machine: string,
    private readonly link: Link,
  ) {
    super();
  }

  read(): LastSeen | undefined {
    return this.files.get(this.machine);
  }

  write(seen: LastSeen): Promise<void> {
    if (this.link.alive) this.files.set(this.machine, seen);
    return Promise.resolve();
  }
}

/** The files that instances keep outside the databases. They outlast a crash, a restore and a failover. */
export class Disks {
  private readonly erasures = new Map<string, ErasedUser>();
  private readonly lastSeen = new Map<string, LastSeen>();

  lastSeenOf(machine: string, link: Link): LastSeenStore {
    return new LastSeenOnDisk(this.lastSeen, machine, link);
  }

  /** Points an instance's list at the one that all share, as `ERASURE_LIST` does. */
  mount(list: ErasureList, link: Link): void {
    list.read = list.current = () => Promise.resolve(new Map(this.erasures));
    list.add = (erased) =>
      Promise.resolve().then(() => {
        link.assertUp();
        for (const each of erased) this.erasures.set(each.userKey, each);
      });
  }
}
