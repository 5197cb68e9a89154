// The thread that jq runs in. It is JavaScript so that Node can start it from the source as well as from dist/.
import { parentPort } from 'node:worker_threads';
import { loadJq } from 'jq-wasm/inline';

loadJq().then((jq) => {
  // The first run is slow, and should not count against anybody's time limit.
  jq.raw({ list: [1] }, '[path(.list[] | select(. == 1))]');
  parentPort.on('message', ({ input, program }) => parentPort.postMessage(jq.raw(input, program, ['-c'])));
  parentPort.postMessage('ready');
});
